/* The time of day, and how long the VM has run. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NANOS_PER_MILLI 1000000
#define NANOS_PER_SECOND 1000000000

/* When the VM's library was loaded, in milliseconds since the epoch, and how long ago that was. */
int64_t clock_start_millis(void);
int64_t clock_uptime_nanos(void);
/* The same moment on the monotonic clock. */
int64_t clock_start_nanos(void);
/* Since the epoch. */
int64_t clock_wall_nanos(void);
/* Of any of the system's clocks; 0 for that of a thread which has ended. Safe in a signal handler. */
int64_t clock_read_nanos(clockid_t clock);
