/* Running and suspending continuations, on which the class library builds virtual threads.
 *
 * A function here that suspends the continuation returns false with no exception pending. The thread is then
 * in the continuation's entry frame, so unwinding leaves the engine at once. */
#pragma once

#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread.h"
#include "vm/code/upcalls.h"

/* The numbers are the class library's. */
typedef enum {
    PINNED_NOT = 0,
    PINNED_BY_REQUEST = 2,
    PINNED_BY_NATIVE_FRAME = 3,
    PINNED_BY_MONITOR = 4,
} Pinned;

/* Starts or resumes it, until it ends or is suspended. Throws what it throws. */
MUST_USE bool continuation_run(Thread *t, Handle continuation, bool is_virtual);
/* From the top frame, which is a native method's and returns 0 on resuming. Otherwise sets `*pinned`. */
MUST_USE bool continuation_yield(Thread *t, Pinned *pinned);
/* Why the innermost continuation cannot yield. */
Pinned continuation_pinned(const Thread *t);

/* As continuation_monitor_enter, for monitor_wait. */
MUST_USE bool continuation_monitor_wait(Thread *t, Handle object, int64_t millis);

/* The object that a suspended continuation is queued on, or null. */
Ref continuation_awaited_monitor(Ref continuation);
