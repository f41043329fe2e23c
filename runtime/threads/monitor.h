/* Object locks, and waiting on them. The object is never null.
 *
 * Two bits of an object's status word say that it is locked, and its owner is whoever has it on a lock stack.
 * So a contender never needs to know the owner: it marks the lock as inflated and queues up. */
#pragma once

#include "runtime/objects/object.h"

typedef enum {
    LOCK_FREE,
    LOCK_THIN,      /* All of the owner's entries for the object are adjacent on its lock stack. */
    LOCK_SCATTERED, /* They may not be, so only a search tells which exit is the last. */
    LOCK_INFLATED,  /* Likewise, and the last exit must wake a queued thread. */
} LockState;

#define LOCK_STATE_MASK ((1U << OBJECT_HASH_SHIFT) - 1)

/* Changes the lock state if it is `from`. It may fail anyway, when the hash is being set. Taking a lock is
 * an acquire, which pairs with the release that freed it, in monitor_try_exit or in monitor.c. */
static ALWAYS_INLINE bool monitor_try_change(Ref object, LockState from, LockState to, memory_order order)
{
    _Atomic uint32_t *word = &object_header(object)->status;
    uint32_t hash = atomic_load_explicit(word, memory_order_relaxed) & ~LOCK_STATE_MASK;
    uint32_t expected = hash | from;
    return atomic_compare_exchange_strong_explicit(word, &expected, hash | to, order, memory_order_relaxed);
}

/* The uncontended halves, for the engine: false means that nothing was done. They neither collect nor throw.
 */
static ALWAYS_INLINE bool monitor_try_enter(Thread *t, Ref object)
{
    Ref *top = t->locks.top;
    if (unlikely(top == t->locks.end))
        return false;
    if (top[-1] != object &&
        unlikely(!monitor_try_change(object, LOCK_FREE, LOCK_THIN, memory_order_acquire)))
        return false;
    *top = object;
    t->locks.top = top + 1;
    return true;
}

static ALWAYS_INLINE bool monitor_try_exit(Thread *t, Ref object)
{
    Ref *top = t->locks.top;
    if (unlikely(top[-1] != object))
        return false;
    if (top[-2] != object &&
        unlikely(!monitor_try_change(object, LOCK_THIN, LOCK_FREE, memory_order_release)))
        return false;
    t->locks.top = top - 1;
    return true;
}

/* May collect. */
void monitor_enter(Thread *t, Ref object);
/* Its second half, once agents have been told that the lock is contended. */
void monitor_enter_contended(Thread *t, Handle object);
/* monitor_enter if the lock is the thread's already, or comes free within a moment. Does not collect. */
bool monitor_enter_if_free(Thread *t, Ref object);
/* Locks may be released in any order. Throws IllegalMonitorStateException, and collects only then. */
MUST_USE bool monitor_exit(Thread *t, Ref object);
/* Releases every lock that the thread holds. Does not collect. */
void monitor_exit_all(Thread *t);
bool monitor_is_held(Thread *t, Ref object);
bool monitor_is_free(Ref object);
/* For monitoring. `other` may be running, so the answer may be out of date. Its roots must be current, as
 * they are during gc_hold_begin's hold. */
bool monitor_seems_owned_by(Thread *other, Ref object);

/* Object.wait; 0 means no time limit. */
MUST_USE bool monitor_wait(Thread *t, Ref object, int64_t millis);
/* Its two halves. The first tells agents, and throws what is thrown before waiting. */
MUST_USE bool monitor_prepare_wait(Thread *t, Handle object, int64_t millis);
MUST_USE bool monitor_wait_prepared(Thread *t, Handle object, int64_t millis);
MUST_USE bool monitor_notify(Thread *t, Ref object, bool all);
