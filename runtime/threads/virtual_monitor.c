/* The VM keeps the queues, and java.lang.VirtualThread the scheduling. The VM tells it why a thread has
 * yielded by setting its state, and that its turn has come by putting it on a list, which a thread of the
 * class library takes. Timeouts and interrupts are the class library's: it just runs the thread again. */
#include "runtime/threads/virtual_monitor.h"

#include <pthread.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/frames/frozen.h"
#include "runtime/objects/known.h"
#include "runtime/stacks/lock_stack.h"
#include "runtime/threads/monitor_steps.h"

#define VIRTUAL_FIELD(Type, thread, name) \
    ((_Atomic Type *)object_at(thread, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, name)))

/* One of the class's constants, whose numbers vary between releases. */
#define STATE(thread, name) \
    OBJECT_FIELD(int32_t, object_class(thread)->mirror, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, name))

struct VirtualWaiter {
    Waiter waiter;   /* First. */
    RefSlot *thread; /* A global root. */
    bool has_waited, was_notified;
};

static struct {
    pthread_mutex_t lock; /* Never held across a poll. */
    pthread_cond_t filled;
    RefSlot *first; /* A global root, linked through VirtualThread.next. */
    bool is_filled;
} unblocked = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static VirtualWaiter *waiter_new(Thread *t, Ref object)
{
    VirtualWaiter *waiter = xmalloc(sizeof *waiter);
    *waiter = (VirtualWaiter){
        .waiter = {.object = gc_root_new(&t->mutator, object),
                   .hash = (uint32_t)object_identity_hash(t, object),
                   .state = QUEUE_WOKEN},
        .thread = gc_root_new(&t->mutator, t->virtual_thread),
    };
    return waiter;
}

VirtualWaiter *virtual_monitor_begin_enter(Thread *t, Ref object)
{
    return waiter_new(t, object);
}

VirtualWaiter *virtual_monitor_begin_wait(Thread *t, Ref object, int64_t millis, Handle next)
{
    VirtualWaiter *waiter = waiter_new(t, object);
    waiter->has_waited = waiter->was_notified = true;
    *VIRTUAL_FIELD(uint8_t, t->virtual_thread, "notified") = false;
    *VIRTUAL_FIELD(int64_t, t->virtual_thread, "timeout") = millis;
    *VIRTUAL_FIELD(int32_t, t->virtual_thread, "state") =
        millis ? STATE(t->virtual_thread, "TIMED_WAITING") : STATE(t->virtual_thread, "WAITING");
    *next = monitor_begin_wait(t, &waiter->waiter);
    return waiter;
}

static bool is_interrupted(Ref thread)
{
    return *(_Atomic uint8_t *)object_at(thread, KNOWN_OFFSET("java/lang/Thread", "interrupted"));
}

Awaited virtual_monitor_resume(Thread *t, VirtualWaiter *waiter, Ref chunk)
{
    Waiter *queued = &waiter->waiter;
    if (queued->state == QUEUE_WAITING && monitor_cancel_wait(queued))
        waiter->was_notified = false;
    /* The class library may also run a thread whose turn has not come. */
    QueueState state = queued->state;
    if (state == QUEUE_ENTERING ||
        !monitor_acquire_or_queue(queued, waiter->has_waited ? LOCK_SCATTERED : LOCK_THIN, state)) {
        *VIRTUAL_FIELD(int32_t, t->virtual_thread, "state") = STATE(t->virtual_thread, "BLOCKING");
        return AWAITED_NOT_YET;
    }
    frozen_thaw_locks(t, chunk);
    if (!waiter->has_waited)
        lock_stack_push(t, gc_load(queued->object));
    /* A notification must not be lost, so then an interrupt stays pending. */
    bool interrupted = is_interrupted(t->virtual_thread);
    Awaited awaited = !waiter->has_waited    ? AWAITED_ENTERED
                      : waiter->was_notified ? AWAITED_NOTIFIED
                      : interrupted          ? AWAITED_INTERRUPTED
                                             : AWAITED_TIMED_OUT;
    gc_root_free(&t->mutator, queued->object);
    gc_root_free(&t->mutator, waiter->thread);
    free(waiter);
    return awaited;
}

Ref virtual_monitor_awaited(const VirtualWaiter *waiter)
{
    return gc_load(waiter->waiter.object);
}

Ref virtual_waiter_thread(const Waiter *waiter)
{
    return gc_load(((const VirtualWaiter *)waiter)->thread);
}

/* If the thread has not reached either state yet, the class library will see the flag. */
void virtual_waiter_notified(Waiter *waiter)
{
    Ref thread = virtual_waiter_thread(waiter);
    *VIRTUAL_FIELD(uint8_t, thread, "notified") = true;
    _Atomic int32_t *state = VIRTUAL_FIELD(int32_t, thread, "state");
    int32_t seen = *state;
    if (seen == STATE(thread, "WAIT") || seen == STATE(thread, "TIMED_WAIT"))
        atomic_compare_exchange_strong(state, &seen, STATE(thread, "BLOCKED"));
}

void virtual_thread_unblock(Thread *t, Ref virtual_thread)
{
    if (!virtual_thread || atomic_exchange(VIRTUAL_FIELD(uint8_t, virtual_thread, "onWaitingList"), true))
        return;
    pthread_mutex_lock(&unblocked.lock);
    if (!unblocked.first)
        unblocked.first = gc_root_new(&t->mutator, REF_NULL);
    object_set_ref(t, virtual_thread, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "next"), gc_load(unblocked.first));
    gc_root_set(&t->mutator, unblocked.first, virtual_thread);
    unblocked.is_filled = true;
    pthread_mutex_unlock(&unblocked.lock);
    pthread_cond_signal(&unblocked.filled);
}

bool virtual_monitor_schedule(Thread *t, Handle thread)
{
    HANDLE_SCOPE(t);
    Handle mounted = handle_new(t, t->virtual_thread);
    t->virtual_thread = REF_NULL;
    Method *unblock = KNOWN_METHOD(t, VIRTUAL_THREAD_CLASS, "unblock", "()V");
    bool scheduled = unblock && engine_invoke(t, unblock, &(Value){.ref = *thread}, NULL);
    t->virtual_thread = *mounted;
    return scheduled;
}

Ref virtual_monitor_take_unblocked(Thread *t)
{
    thread_enter_native(t);
    pthread_mutex_lock(&unblocked.lock);
    while (!unblocked.is_filled)
        pthread_cond_wait(&unblocked.filled, &unblocked.lock);
    pthread_mutex_unlock(&unblocked.lock);
    thread_leave_native(t);

    pthread_mutex_lock(&unblocked.lock);
    Ref first = gc_load(unblocked.first);
    gc_root_set(&t->mutator, unblocked.first, REF_NULL);
    unblocked.is_filled = false;
    pthread_mutex_unlock(&unblocked.lock);
    return first;
}
