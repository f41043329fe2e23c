/* The steps of entering and waiting that platform threads (monitor.c) and virtual threads (virtual_monitor.c)
 * share. None of them collects unless it throws. */
#pragma once

#include "runtime/stacks/monitor_queue.h"
#include "runtime/threads/monitor.h"

/* Takes the lock in that state, or else queues `waiter` to enter and returns false. The caller has the lock
 * stack to see to. `woken` is the waiter's state: QUEUE_WOKEN if it has not been queued. */
bool monitor_acquire_or_queue(Waiter *waiter, LockState state, QueueState woken);
/* Queues the owner to wait, and releases the lock however often it was entered. Returns the virtual thread
 * whose turn that makes it, if any. */
MUST_USE Ref monitor_begin_wait(Thread *t, Waiter *waiter);
/* Takes it out of the waiting queue. Returns false if a notification has done so already. */
bool monitor_cancel_wait(Waiter *waiter);

/* In virtual_monitor.c, for a waiter that is not a Thread's. */

/* It has moved from waiting to entering. */
void virtual_waiter_notified(Waiter *waiter);
/* Its java.lang.VirtualThread. */
Ref virtual_waiter_thread(const Waiter *waiter);
/* Has a thread of the class library schedule it again. Does nothing with null. */
void virtual_thread_unblock(Thread *t, Ref virtual_thread);
