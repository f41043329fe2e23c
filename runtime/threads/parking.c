/* How threads sleep and are woken. Each has two futexes: a count of wake-ups for sleep and monitors, and the
 * permit of LockSupport.park, which those must not consume. */
#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "cpu_order.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/parking_steps.h"
#include "runtime/threads/thread_events.h"
#include "runtime/threads/thread_view.h"

#define NANOS_PER_MILLI 1000000
#define NANOS_PER_SECOND 1000000000
/* About what it takes to wake a thread on another processor. */
#define WATCH_NANOS 25000

enum {
    PERMIT_ABSENT,
    PERMIT_GIVEN,
    PERMIT_AWAITED,
};

/* Threads that hand work to and fro are spared the sleep. Each watch that fails doubles the number of waits
 * that go without one, so threads that wait long, or share a processor, lose next to nothing. */
static bool watch_for_change(ThreadLife *life, _Atomic uint32_t *word, uint32_t expected)
{
    if (life->unwatched_waits || options.processors == 1) {
        life->unwatched_waits -= life->unwatched_waits > 0;
        return false;
    }
    for (int64_t end = monotonic_nanos() + WATCH_NANOS; monotonic_nanos() < end; cpu_relax())
        if (atomic_load(word) != expected) {
            life->watch_penalty /= 2;
            return true;
        }
    life->watch_penalty = (uint8_t)(2 * life->watch_penalty + 1);
    life->unwatched_waits = life->watch_penalty;
    return false;
}

/* `clock_flag` is 0 for the monotonic clock. False once the deadline has passed. */
static bool futex_wait(Thread *t, _Atomic uint32_t *word, uint32_t expected, int64_t deadline, int clock_flag)
{
    struct timespec time = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    thread_enter_native(t);
    bool timed_out = !(deadline == NO_DEADLINE && watch_for_change(t->life, word, expected)) &&
                     syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE | clock_flag, expected,
                             deadline == NO_DEADLINE ? NULL : &time, NULL, FUTEX_BITSET_MATCH_ANY) != 0 &&
                     errno == ETIMEDOUT;
    thread_leave_native(t);
    return !timed_out;
}

static void futex_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

int64_t nanos_from_millis(int64_t millis)
{
    return millis < INT64_MAX / NANOS_PER_MILLI ? millis * NANOS_PER_MILLI : INT64_MAX;
}

static int64_t deadline_after_nanos(int64_t nanos)
{
    int64_t deadline;
    return __builtin_add_overflow(monotonic_nanos(), nanos, &deadline) ? NO_DEADLINE : deadline;
}

int64_t deadline_after_millis(int64_t millis)
{
    return deadline_after_nanos(nanos_from_millis(millis));
}

uint32_t thread_wakeups(Thread *t)
{
    return atomic_load(&t->life->wakeups);
}

bool thread_block(Thread *t, uint32_t wakeups, int64_t deadline)
{
    return futex_wait(t, &t->life->wakeups, wakeups, deadline, 0);
}

void thread_wake(Thread *thread)
{
    atomic_fetch_add(&thread->life->wakeups, 1);
    futex_wake(&thread->life->wakeups);
}

void thread_set_status(Thread *thread, ThreadStatus status)
{
    Ref object = gc_load(thread->life->object_root);
    _Atomic int32_t *field = object ? release_thread_field(object, THREAD_FIELD_STATUS) : NULL;
    if (field) {
        if (unlikely(atomic_load_explicit(&thread_waits_are_timed, memory_order_relaxed)))
            thread_end_timed_status(thread, atomic_load_explicit(field, memory_order_relaxed));
        if (status & STATUS_WAIT_BIT)
            atomic_fetch_add_explicit(&thread->life->waited_count, 1, memory_order_relaxed);
        else if (status == STATUS_BLOCKED &&
                 atomic_load_explicit(field, memory_order_relaxed) != STATUS_BLOCKED)
            atomic_fetch_add_explicit(&thread->life->blocked_count, 1, memory_order_relaxed);
        atomic_store_explicit(field, (int32_t)status, memory_order_release);
    }
}

static _Atomic uint8_t *interrupt_flag(Thread *t)
{
    return object_at(t->object, KNOWN_OFFSET("java/lang/Thread", "interrupted"));
}

bool thread_is_interrupted(Thread *t)
{
    return t->object && atomic_load(interrupt_flag(t));
}

bool thread_take_interrupt(Thread *t)
{
    return thread_is_interrupted(t) && atomic_exchange(interrupt_flag(t), 0);
}

bool thread_sleep_nanos(Thread *t, int64_t nanos)
{
    if (nanos < 0)
        return throw_new(t, "java/lang/IllegalArgumentException", "timeout value is negative");
    int64_t deadline = deadline_after_nanos(nanos);
    bool interrupted = false;
    int64_t start_nanos = thread_event_begin();
    thread_set_status(t, STATUS_SLEEPING);
    for (bool in_time = true; in_time;) {
        uint32_t wakeups = thread_wakeups(t);
        interrupted = thread_take_interrupt(t);
        in_time = !interrupted && nanos > 0 && thread_block(t, wakeups, deadline);
    }
    thread_set_status(t, STATUS_RUNNABLE);
    thread_event_end(t, (ThreadEvent){THREAD_SLEPT, start_nanos, .limit_nanos = nanos});
    if (interrupted)
        return throw_new(t, "java/lang/InterruptedException", "sleep interrupted");
    if (nanos == 0) {
        thread_enter_native(t);
        sched_yield();
        thread_leave_native(t);
    }
    return true;
}

bool thread_sleep(Thread *t, int64_t millis)
{
    return thread_sleep_nanos(t, millis < 0 ? -1 : nanos_from_millis(millis));
}

void thread_park(Thread *t, bool absolute, int64_t time)
{
    _Atomic uint32_t *permit = &t->life->permit;
    if (atomic_exchange(permit, PERMIT_ABSENT) == PERMIT_GIVEN || thread_is_interrupted(t))
        return;
    if (time < 0 || (absolute && time == 0))
        return;
    uint32_t expected = PERMIT_ABSENT;
    if (atomic_compare_exchange_strong(permit, &expected, PERMIT_AWAITED)) {
        int64_t start_nanos = thread_event_begin();
        thread_set_status(t, time ? STATUS_PARKED_TIMED : STATUS_PARKED);
        if (absolute)
            futex_wait(t, permit, PERMIT_AWAITED, nanos_from_millis(time), FUTEX_CLOCK_REALTIME);
        else
            futex_wait(t, permit, PERMIT_AWAITED, time ? deadline_after_nanos(time) : NO_DEADLINE, 0);
        thread_set_status(t, STATUS_RUNNABLE);
        thread_event_end(t, (ThreadEvent){THREAD_PARKED, start_nanos, .limit_nanos = absolute ? 0 : time,
                                          .until_millis = absolute ? time : 0});
    }
    /* An exchange, so that what the giver of a permit wrote before is seen. */
    atomic_exchange(permit, PERMIT_ABSENT);
}

/* Null unless the thread is alive. */
static Thread *thread_of(Ref object)
{
    return atomic_load((Thread * _Atomic *)object_at(object, KNOWN_OFFSET("java/lang/Thread", "eetop")));
}

static void give_permit(Thread *thread)
{
    if (atomic_exchange(&thread->life->permit, PERMIT_GIVEN) == PERMIT_AWAITED)
        futex_wake(&thread->life->permit);
}

void thread_unpark(__attribute__((unused)) Thread *t, Ref object)
{
    Thread *thread = thread_of(object);
    if (thread)
        give_permit(thread);
}

void thread_interrupt(__attribute__((unused)) Thread *t, Ref object)
{
    Thread *thread = thread_of(object);
    if (thread) {
        give_permit(thread);
        thread_wake(thread);
    }
}

void thread_lock(Thread *t, pthread_mutex_t *mutex)
{
    if (pthread_mutex_trylock(mutex) == 0)
        return;
    thread_enter_native(t);
    pthread_mutex_lock(mutex);
    thread_leave_native(t);
}

void thread_wait(Thread *t, pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    thread_enter_native(t);
    pthread_cond_wait(condition, mutex);
    thread_leave_native(t);
}
