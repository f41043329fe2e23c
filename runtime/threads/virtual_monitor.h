/* Locks that a virtual thread waits for away from its carrier. Nothing here collects unless it says so. */
#pragma once

#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread.h"

#define VIRTUAL_THREAD_CLASS "java/lang/VirtualThread"

typedef struct VirtualWaiter VirtualWaiter;

typedef enum {
    AWAITED_NOT_YET, /* It is queued, and the class library will run it again. */
    AWAITED_ENTERED, /* It has the lock, with its entries on the lock stack. */
    /* The same, after a wait. */
    AWAITED_NOTIFIED,
    AWAITED_TIMED_OUT,
    AWAITED_INTERRUPTED,
} Awaited;

/* For the mounted virtual thread, once it is frozen. */
VirtualWaiter *virtual_monitor_begin_enter(Thread *t, Ref object);
/* Sets `*next` to the virtual thread that may take the lock now, or to null. */
VirtualWaiter *virtual_monitor_begin_wait(Thread *t, Ref object, int64_t millis, Handle next);
/* Schedules that one from this carrier, which is about to be free, and so spares two threads a wake-up. Runs
 * Java. */
MUST_USE bool virtual_monitor_schedule(Thread *t, Handle thread);
/* When it is mounted again. Unless the answer is "not yet", thaws its locks and frees the waiter. */
Awaited virtual_monitor_resume(Thread *t, VirtualWaiter *waiter, Ref chunk);

Ref virtual_monitor_awaited(const VirtualWaiter *waiter);

/* Waits for virtual threads whose turn has come, and returns them as a list. May collect. */
Ref virtual_monitor_take_unblocked(Thread *t);
