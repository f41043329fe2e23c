/* Contended locks, wait and notify.
 *
 * An object's monitor is no more than the threads that are queued on it, in a table keyed by identity hash.
 * It is gone as soon as the last of them leaves, so there is nothing to deflate or to sweep.
 *
 * Invariant: while a thread is queued to enter, either the lock is LOCK_INFLATED, or a thread has been woken
 * with QUEUE_WOKEN_BEFORE_OTHERS and will make it so. A lock is never handed over: whoever comes first takes
 * it, which keeps it in use while the woken thread waits for a processor. */
#include "runtime/monitor.h"

#include <pthread.h>
#include <string.h>

#include "gc/gc.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include "runtime/thread_life.h"

#define BUCKET_COUNT 1024
#define SPIN_LOADS 1000 /* Well under the cost of sleeping and being woken. */

typedef enum {
    QUEUE_WAITING,  /* In Object.wait. */
    QUEUE_ENTERING, /* Blocked on the lock. */
    QUEUE_WOKEN,
    QUEUE_WOKEN_BEFORE_OTHERS,
} QueueState;

typedef struct {
    Thread *first, *last;
} Queue;

/* Zeroed memory is an unlocked mutex. Its holder is running and does not poll. */
typedef struct {
    pthread_mutex_t lock;
    Queue entering, waiting;
} Bucket;

static Bucket buckets[BUCKET_COUNT];

static Bucket *lock_bucket(Thread *t, Ref object)
{
    Bucket *bucket = &buckets[object_identity_hash(t, object) % BUCKET_COUNT];
    pthread_mutex_lock(&bucket->lock);
    return bucket;
}

static QueueState queue_state(Thread *thread)
{
    return atomic_load(&thread->life->queue_state);
}

static void queue_append(Queue *queue, Thread *thread, QueueState state)
{
    thread->life->queue = (ThreadLinks){.previous = queue->last};
    *(queue->last ? &queue->last->life->queue.next : &queue->first) = thread;
    queue->last = thread;
    atomic_store(&thread->life->queue_state, state);
}

static void queue_remove(Queue *queue, Thread *thread)
{
    ThreadLinks links = thread->life->queue;
    *(links.previous ? &links.previous->life->queue.next : &queue->first) = links.next;
    *(links.next ? &links.next->life->queue.previous : &queue->last) = links.previous;
}

/* The first thread from `thread` on that is queued on `object`, or null. */
static Thread *queue_find(Thread *thread, Ref object)
{
    while (thread && gc_load(thread->life->monitor_root) != object)
        thread = thread->life->queue.next;
    return thread;
}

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

static bool spin_to_acquire(Ref object, LockState state)
{
    for (unsigned loads = options.processors > 1 ? SPIN_LOADS : 1; loads > 0; loads--)
        if (lock_state(object) == LOCK_FREE &&
            monitor_try_change(object, LOCK_FREE, state, memory_order_acquire))
            return true;
    return false;
}

/* The thread is queued to enter. Returns the state in which it must take the lock, `state` at the least. */
static LockState await_turn(Thread *t, LockState state)
{
    for (;;) {
        uint32_t wakeups = thread_wakeups(t);
        QueueState now = queue_state(t);
        if (now != QUEUE_ENTERING)
            return now == QUEUE_WOKEN ? state : LOCK_INFLATED;
        thread_block(t, wakeups, NO_DEADLINE);
    }
}

/* Takes the lock of the object in `monitor_root`, which it then clears and returns. */
static Ref acquire_queueing(Thread *t, LockState state)
{
    RefSlot *root = t->life->monitor_root;
    Ref object = gc_load(root);
    for (; !spin_to_acquire(object, state); object = gc_load(root)) {
        Bucket *bucket = lock_bucket(t, object);
        bool queued = raise_state(object, LOCK_INFLATED);
        if (queued)
            queue_append(&bucket->entering, t, QUEUE_ENTERING);
        pthread_mutex_unlock(&bucket->lock);
        if (queued) {
            thread_set_status(t, STATUS_BLOCKED);
            state = await_turn(t, state);
        }
    }
    thread_set_status(t, STATUS_RUNNABLE);
    gc_root_set(&t->mutator, root, REF_NULL);
    return object;
}

static void release(Thread *t, Ref object)
{
    uint32_t old =
        atomic_fetch_and_explicit(&object_header(object)->status, ~LOCK_STATE_MASK, memory_order_release);
    if ((old & LOCK_STATE_MASK) != LOCK_INFLATED)
        return;
    Bucket *bucket = lock_bucket(t, object);
    Thread *next = queue_find(bucket->entering.first, object);
    if (next) {
        bool others = queue_find(next->life->queue.next, object);
        queue_remove(&bucket->entering, next);
        atomic_store(&next->life->queue_state, others ? QUEUE_WOKEN_BEFORE_OTHERS : QUEUE_WOKEN);
    }
    pthread_mutex_unlock(&bucket->lock);
    if (next)
        thread_wake(next);
}

/* The newest entry for `object` on the lock stack, or null. */
static Ref *find_entry(Thread *t, Ref object)
{
    for (Ref *entry = t->locks.top - 1; entry >= t->locks.base; entry--)
        if (*entry == object)
            return entry;
    return NULL;
}

bool monitor_is_held(Thread *t, Ref object)
{
    return lock_state(object) != LOCK_FREE && find_entry(t, object);
}

static void grow_lock_stack(LockStack *locks)
{
    size_t count = (size_t)(locks->top - locks->base);
    Ref *floor = xrealloc(locks->base - LOCK_STACK_FLOOR, (LOCK_STACK_FLOOR + 2 * count) * sizeof(Ref));
    locks->base = floor + LOCK_STACK_FLOOR;
    locks->top = locks->base + count;
    locks->end = locks->top + count;
}

void monitor_enter(Thread *t, Ref object)
{
    if (t->locks.top == t->locks.end)
        grow_lock_stack(&t->locks);
    if (monitor_try_enter(t, object))
        return;
    if (monitor_is_held(t, object)) {
        raise_state(object, LOCK_SCATTERED);
    } else {
        gc_root_set(&t->mutator, t->life->monitor_root, object);
        object = acquire_queueing(t, LOCK_THIN);
    }
    *t->locks.top++ = object;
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
    if (!find_entry(t, object))
        release(t, object);
}

bool monitor_exit(Thread *t, Ref object)
{
    if (monitor_try_exit(t, object))
        return true;
    Ref *entry = find_entry(t, object);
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

/* The thread is in the waiting queue, and leaves it. False if that was by timeout or interrupt. */
static bool await_notification(Thread *t, int64_t deadline)
{
    for (bool in_time = true; in_time;) {
        uint32_t wakeups = thread_wakeups(t);
        if (queue_state(t) != QUEUE_WAITING)
            return true;
        in_time = !thread_is_interrupted(t) && thread_block(t, wakeups, deadline);
    }
    Bucket *bucket = lock_bucket(t, gc_load(t->life->monitor_root));
    bool notified = queue_state(t) != QUEUE_WAITING;
    if (!notified)
        queue_remove(&bucket->waiting, t);
    pthread_mutex_unlock(&bucket->lock);
    return notified;
}

/* The object's entries stay on the lock stack throughout: the thread uses none until it has the lock again.
 */
bool monitor_wait(Thread *t, Ref object, int64_t millis)
{
    if (millis < 0)
        return throw_new(t, "java/lang/IllegalArgumentException", "timeout value is negative");
    if (!monitor_is_held(t, object))
        return throw_not_owner(t);
    if (thread_take_interrupt(t))
        return throw_new(t, "java/lang/InterruptedException", NULL);

    gc_root_set(&t->mutator, t->life->monitor_root, object);
    thread_set_status(t, millis ? STATUS_WAITING_TIMED : STATUS_WAITING);
    Bucket *bucket = lock_bucket(t, object);
    queue_append(&bucket->waiting, t, QUEUE_WAITING);
    pthread_mutex_unlock(&bucket->lock);
    release(t, object);

    bool notified = await_notification(t, millis ? deadline_after_millis(millis) : NO_DEADLINE);
    acquire_queueing(t, notified ? await_turn(t, LOCK_SCATTERED) : LOCK_SCATTERED);
    /* A notification must not be lost, so then an interrupt stays pending. */
    return notified || !thread_take_interrupt(t) || throw_new(t, "java/lang/InterruptedException", NULL);
}

/* A notified thread could not take the lock yet, so it changes queue without waking. */
bool monitor_notify(Thread *t, Ref object, bool all)
{
    if (!monitor_is_held(t, object))
        return throw_not_owner(t);
    if (status_word(object) >> OBJECT_HASH_SHIFT == 0)
        return true; /* Waiting on it would have given it a hash. */
    Bucket *bucket = lock_bucket(t, object);
    for (Thread *waiter = queue_find(bucket->waiting.first, object); waiter;) {
        Thread *next = all ? queue_find(waiter->life->queue.next, object) : NULL;
        queue_remove(&bucket->waiting, waiter);
        thread_set_status(waiter, STATUS_BLOCKED);
        queue_append(&bucket->entering, waiter, QUEUE_ENTERING);
        raise_state(object, LOCK_INFLATED);
        waiter = next;
    }
    pthread_mutex_unlock(&bucket->lock);
    return true;
}
