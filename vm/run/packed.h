/* Between the engine and a pack's functions. vm/pack/format.h has the rules. */
#pragma once

#include "runtime/stacks/thread.h"

/* Opens the pack or the record that the options name, before any code is made. Returns null, or the reason
 * for failing. */
MUST_USE const char *packed_init(void);
/* At the VM's end: writes the record and the log. */
void packed_finish(void);

/* A CompleteForm for a cell that is one of a function's entries. */
uint64_t packed_run(Thread *t);
