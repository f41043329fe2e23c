/* -Xprof: a sampling profiler of CPU time. docs/profiling.md says what it sees. */
#pragma once

#include "runtime/thread.h"

/* Before any thread attaches. Returns null, or the reason for failing. Does nothing without -Xprof. */
MUST_USE const char *profiler_init(void);
/* Writes the profile, once. May collect. */
void profiler_finish(Thread *t);

/* Set by a thread's own signal handler. */
extern _Thread_local _Atomic bool profiler_sample_due;

void profiler_sample_slow(Thread *t);

/* Takes the sample that is due, if any. Every poll does this; so must C code that is about to change the top
 * frame without one, or its time would go to another method. Does not collect. */
static inline void profiler_checkpoint(Thread *t)
{
    if (unlikely(atomic_load_explicit(&profiler_sample_due, memory_order_relaxed)))
        profiler_sample_slow(t);
}
