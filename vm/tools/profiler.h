/* -Xprof: a sampling profiler of CPU time. docs/profiling.md says what it sees. */
#pragma once

#include "runtime/stacks/thread.h"

/* Before any thread attaches. Returns null, or the reason for failing. Does nothing without -Xprof. */
MUST_USE const char *profiler_init(void);
/* Writes the profile, once. May collect. */
void profiler_finish(Thread *t);
