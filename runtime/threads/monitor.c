/* Contended locks, wait and notify.
 *
 * An object's monitor is no more than the threads that are queued on it (monitor_queue.h). It is gone as soon
 * as the last of them leaves, so there is nothing to deflate or to sweep.
 *
 * Invariant: while a thread is queued to enter, either the lock is LOCK_INFLATED, or a thread has been woken
 * from its queue with QUEUE_WOKEN_BEFORE_OTHERS and will make it so. A lock is never handed over: whoever
 * comes first takes it, which keeps it in use while the woken thread waits for a processor.
 *
 * A release wakes a platform thread and a virtual one. The virtual one may find no carrier until the other
 * has had its turn, so it must not be the only one. */
#include "runtime/threads/monitor.h"

#include <assert.h>
#include <string.h>

#include "cpu_order.h"
#include "gc/gc.h"
#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "runtime/stacks/lock_stack.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/monitor_steps.h"
#include "runtime/threads/parking_steps.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_events.h"
#include "runtime/upcalls.h"

/* In calls of cpu_relax. Together they cost less than sleeping and being woken. */
#define FIRST_SPIN_DELAY 8
#define LAST_SPIN_DELAY 128

static uint32_t status_word(Ref object)
{
    return atomic_load_explicit(&object_header(object)->status, memory_order_relaxed);
}

static LockState lock_state(Ref object)
{
    return status_word(object) & LOCK_STATE_MASK;
}

/* Raises a held lock's state to at least `state`. False if the lock is free. */
static bool raise_state(Ref object, LockState state)
{
    for (;;) {
        LockState old = lock_state(object);
        if (old == LOCK_FREE)
            return false;
        if (old >= state || monitor_try_change(object, old, state, memory_order_relaxed))
            return true;
    }
}

/* Pairs with `release` and monitor_try_exit. */
static bool try_acquire(Ref object, LockState state)
{
    return lock_state(object) == LOCK_FREE &&
           monitor_try_change(object, LOCK_FREE, state, memory_order_acquire);
}

/* Each look takes the cache line from the owner, so looks are rare. */
static bool spin_to_acquire(Ref object, LockState state)
{
    for (unsigned delay = FIRST_SPIN_DELAY; !try_acquire(object, state); delay *= 2) {
        if (delay > LAST_SPIN_DELAY || options.processors == 1)
            return false;
        for (unsigned i = 0; i < delay; i++)
            cpu_relax();
    }
    return true;
}

bool monitor_acquire_or_queue(Waiter *waiter, LockState state, QueueState woken)
{
    Ref object = gc_load(waiter->object);
    while (!spin_to_acquire(object, woken == QUEUE_WOKEN_BEFORE_OTHERS ? LOCK_INFLATED : state)) {
        Bucket *bucket = bucket_lock(waiter->hash);
        bool queued = raise_state(object, LOCK_INFLATED);
        if (queued)
            bucket_add(bucket, waiter, QUEUE_ENTERING);
        bucket_unlock(bucket);
        if (queued)
            return false;
    }
    return true;
}

static Waiter *own_waiter(Thread *t, Ref object)
{
    gc_root_set(&t->mutator, t->life->monitor_root, object);
    Waiter *waiter = &t->life->waiter;
    *waiter = (Waiter){.object = t->life->monitor_root,
                       .hash = (uint32_t)object_identity_hash(t, object),
                       .state = QUEUE_WOKEN,
                       .thread = t};
    return waiter;
}

/* Returns once the thread is not queued to enter. */
static QueueState await_turn(Thread *t, const Waiter *waiter)
{
    for (;;) {
        uint32_t wakeups = thread_wakeups(t);
        QueueState state = waiter->state;
        if (state != QUEUE_ENTERING)
            return state;
        thread_block(t, wakeups, NO_DEADLINE);
    }
}

static Ref release(Thread *t, Ref object);

/* Takes the lock of the waiter's object, which it then lets go of and returns. A thread that was suspended
 * meanwhile does not keep others out. */
static Ref acquire_queueing(Thread *t, Waiter *waiter, LockState state)
{
    /* Taking the lock back after a wait is no contention of its own. */
    int64_t start_nanos = state == LOCK_THIN ? thread_event_begin() : 0;
    for (;;) {
        while (!monitor_acquire_or_queue(waiter, state, await_turn(t, waiter)))
            thread_set_status(t, STATUS_BLOCKED);
        if (likely(!thread_is_suspended(t)))
            break;
        virtual_thread_unblock(t, release(t, gc_load(waiter->object)));
        thread_pause(t);
    }
    thread_set_status(t, STATUS_RUNNABLE);
    Ref object = gc_load(waiter->object);
    gc_root_set(&t->mutator, waiter->object, REF_NULL);
    thread_event_end(t, (ThreadEvent){THREAD_ENTERED, start_nanos, object});
    return object;
}

/* From here on the waiter is its thread's again, and may be gone. */
static void give_turn(Bucket *bucket, Waiter *waiter)
{
    assert(waiter->state == QUEUE_ENTERING);
    bool others = waiter_next(waiter);
    bucket_remove(bucket, waiter);
    waiter->state = others ? QUEUE_WOKEN_BEFORE_OTHERS : QUEUE_WOKEN;
}

/* Returns the virtual thread whose turn has come, if any, which the caller must have scheduled. */
static Ref release(Thread *t, Ref object)
{
    uint32_t old =
        atomic_fetch_and_explicit(&object_header(object)->status, ~LOCK_STATE_MASK, memory_order_release);
    assert((old & LOCK_STATE_MASK) != LOCK_FREE);
    if ((old & LOCK_STATE_MASK) != LOCK_INFLATED)
        return REF_NULL;
    uint32_t hash = (uint32_t)object_identity_hash(t, object);
    Bucket *bucket = bucket_lock(hash);
    Waiter *platform = bucket_first_entering(bucket, object, hash, false);
    Waiter *virtual = bucket_first_entering(bucket, object, hash, true);
    Thread *thread = platform ? platform->thread : NULL;
    Ref virtual_thread = virtual ? virtual_waiter_thread(virtual) : REF_NULL;
    if (platform)
        give_turn(bucket, platform);
    if (virtual)
        give_turn(bucket, virtual);
    bucket_unlock(bucket);
    if (thread)
        thread_wake(thread);
    return virtual_thread;
}

bool monitor_is_held(Thread *t, Ref object)
{
    return lock_state(object) != LOCK_FREE && lock_stack_find(t, object);
}

bool monitor_is_free(Ref object)
{
    return lock_state(object) == LOCK_FREE;
}

bool monitor_seems_owned_by(Thread *other, Ref object)
{
    /* A thread in Object.wait keeps its entries. */
    return lock_stack_seems_to_hold(other, object) && gc_load(other->life->monitor_root) != object;
}

bool monitor_enter_if_free(Thread *t, Ref object)
{
    if (monitor_try_enter(t, object))
        return true;
    if (monitor_is_held(t, object))
        raise_state(object, LOCK_SCATTERED);
    else if (!spin_to_acquire(object, LOCK_THIN))
        return false;
    lock_stack_push(t, object);
    return true;
}

void monitor_enter(Thread *t, Ref object)
{
    if (monitor_enter_if_free(t, object))
        return;
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, object);
    agents_monitor_event(t, MONITOR_CONTENDED, kept, 0);
    monitor_enter_contended(t, kept);
}

void monitor_enter_contended(Thread *t, Handle object)
{
    lock_stack_push(t, acquire_queueing(t, own_waiter(t, *object), LOCK_THIN));
    agents_monitor_event(t, MONITOR_ENTERED, object, 0);
}

static bool throw_not_owner(Thread *t)
{
    return throw_new(t, "java/lang/IllegalMonitorStateException", "current thread is not owner");
}

static void remove_entry(Thread *t, Ref *entry)
{
    Ref object = *entry;
    t->locks.top--;
    memmove(entry, entry + 1, (size_t)(t->locks.top - entry) * sizeof(Ref));
    if (!lock_stack_find(t, object))
        virtual_thread_unblock(t, release(t, object));
}

bool monitor_exit(Thread *t, Ref object)
{
    if (monitor_try_exit(t, object))
        return true;
    Ref *entry = lock_stack_find(t, object);
    if (!entry)
        return throw_not_owner(t);
    remove_entry(t, entry);
    return true;
}

void monitor_exit_all(Thread *t)
{
    while (t->locks.top > t->locks.base)
        remove_entry(t, t->locks.top - 1);
}

bool monitor_prepare_wait(Thread *t, Handle object, int64_t millis)
{
    if (millis < 0)
        return throw_new(t, "java/lang/IllegalArgumentException", "timeout value is negative");
    if (!monitor_is_held(t, *object))
        return throw_not_owner(t);
    agents_monitor_event(t, MONITOR_WAITING, object, millis);
    if (!thread_take_interrupt(t))
        return true;
    agents_monitor_event(t, MONITOR_WAITED, object, false);
    return throw_new(t, "java/lang/InterruptedException", NULL);
}

Ref monitor_begin_wait(Thread *t, Waiter *waiter)
{
    Bucket *bucket = bucket_lock(waiter->hash);
    bucket_add(bucket, waiter, QUEUE_WAITING);
    bucket_unlock(bucket);
    return release(t, gc_load(waiter->object));
}

bool monitor_cancel_wait(Waiter *waiter)
{
    Bucket *bucket = bucket_lock(waiter->hash);
    bool waiting = waiter->state == QUEUE_WAITING;
    if (waiting) {
        bucket_remove(bucket, waiter);
        waiter->state = QUEUE_WOKEN;
    }
    bucket_unlock(bucket);
    return waiting;
}

/* The thread is in the waiting queue, and leaves it. False if that was by timeout or interrupt. */
static bool await_notification(Thread *t, Waiter *waiter, int64_t deadline)
{
    for (bool in_time = true; in_time;) {
        uint32_t wakeups = thread_wakeups(t);
        if (waiter->state != QUEUE_WAITING)
            return true;
        in_time = !thread_is_interrupted(t) && thread_block(t, wakeups, deadline);
    }
    return !monitor_cancel_wait(waiter);
}

bool monitor_wait(Thread *t, Ref object, int64_t millis)
{
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, object);
    return monitor_prepare_wait(t, kept, millis) && monitor_wait_prepared(t, kept, millis);
}

/* The object's entries stay on the lock stack throughout: the thread uses none until it has the lock again.
 */
bool monitor_wait_prepared(Thread *t, Handle object, int64_t millis)
{
    Waiter *waiter = own_waiter(t, *object);
    thread_set_status(t, millis ? STATUS_WAITING_TIMED : STATUS_WAITING);
    virtual_thread_unblock(t, monitor_begin_wait(t, waiter));
    int64_t start_nanos = thread_event_begin();
    bool notified = await_notification(t, waiter, millis ? deadline_after_millis(millis) : NO_DEADLINE);
    thread_event_end(t, (ThreadEvent){THREAD_WAITED, start_nanos, gc_load(waiter->object),
                                      nanos_from_millis(millis),
                                      .timed_out = !notified && !thread_is_interrupted(t)});
    acquire_queueing(t, waiter, LOCK_SCATTERED);
    /* A notification must not be lost, so then an interrupt stays pending. */
    bool interrupted = !notified && thread_take_interrupt(t);
    agents_monitor_event(t, MONITOR_WAITED, object, !notified && !interrupted);
    return !interrupted || throw_new(t, "java/lang/InterruptedException", NULL);
}

/* A notified thread could not take the lock yet, so it changes queue without waking. */
bool monitor_notify(Thread *t, Ref object, bool all)
{
    if (!monitor_is_held(t, object))
        return throw_not_owner(t);
    uint32_t hash = status_word(object) >> OBJECT_HASH_SHIFT;
    if (hash == 0)
        return true; /* Waiting on it would have given it one. */
    Bucket *bucket = bucket_lock(hash);
    for (Waiter *waiter = bucket_first_waiting(bucket, object, hash); waiter;) {
        Waiter *next = all ? waiter_next(waiter) : NULL;
        bucket_remove(bucket, waiter);
        if (waiter->thread)
            thread_set_status(waiter->thread, STATUS_BLOCKED);
        else
            virtual_waiter_notified(waiter);
        bucket_add(bucket, waiter, QUEUE_ENTERING);
        raise_state(object, LOCK_INFLATED);
        waiter = next;
    }
    bucket_unlock(bucket);
    return true;
}
