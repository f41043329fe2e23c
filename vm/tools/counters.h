/* The counters that jstat, VisualVM and PerfCounter.print read. docs/tools.md says what each means here. */
#pragma once

#include <stdbool.h>

/* How often counters_update is to be called. */
#define COUNTERS_PERIOD_NANOS 100000000

/* Whether the options leave the VM a file for them. */
bool counters_are_wanted(void);
void counters_publish(void);
/* From one thread, in native state. */
void counters_update(void);
