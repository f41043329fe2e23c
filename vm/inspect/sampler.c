/* Each thread has a timer on its own CPU clock, so one that is blocked, or waits for a core, is never
 * sampled. The timer's signal only notes the CPU time used since the last one and asks for a poll. The thread
 * then takes its own sample, where its stack is sound to walk. No thread waits for another's poll. */
#include "vm/inspect/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>

#include "runtime/frames/stack_walk.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/upcalls.h"
#include "vm/code/upcalls.h"
#include "vm/pack/accounts.h"
#include "vm/process/clock.h"

/* Every attached thread has one, so that sampling can start while they run. */
typedef struct Sampler {
    Thread *thread;
    clockid_t clock;
    bool has_timer;
    timer_t timer;
    _Atomic int64_t
        signalled_nanos;       /* The thread's CPU clock at its last signal, or when it got its timer. */
    bool signalled;            /* The handler's: whether there has been one. */
    _Atomic int64_t due_nanos; /* CPU time that is in no sample yet. */
    LIST_ENTRY(Sampler) link;
} Sampler;

static struct {
    SampleTaker *_Atomic takers[SAMPLER_USERS];
    /* What ended threads used after their last signals. The first sample of another thread takes it over, or
     * threads that live for less than an interval would hardly count. */
    _Atomic int64_t leftover_nanos;

    pthread_mutex_t lock; /* Guards the rest, and the timers. Nobody polls while holding it. */
    int64_t wanted_nanos[SAMPLER_USERS];
    int64_t interval_nanos; /* The least of those; 0 if there is no user. */
    LIST_HEAD(, Sampler) all;
} sampling = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local Sampler *_Atomic own_sampler;
_Thread_local _Atomic bool profiler_sample_due;

static void note_signal(__attribute__((unused)) int number)
{
    Sampler *sampler = own_sampler;
    if (!sampler)
        return;
    int64_t now_nanos = clock_read_nanos(CLOCK_THREAD_CPUTIME_ID);
    sampler->due_nanos += now_nanos - atomic_exchange(&sampler->signalled_nanos, now_nanos);
    if (!sampler->signalled)
        sampler->due_nanos += atomic_exchange(&sampling.leftover_nanos, 0);
    sampler->signalled = true;
    profiler_sample_due = true;
    gc_request_poll(&sampler->thread->mutator);
}

void sampler_walk(const Thread *thread, uint32_t max_depth, SampledStack *stack)
{
    stack->frames.count = 0;
    stack->is_cut = false;
    for (StackWalk walk = stack_walk_begin(thread); !stack->is_cut && stack_walk_next(&walk);) {
        stack->is_cut = stack->frames.count == max_depth;
        if (!stack->is_cut && !(walk.method->flags & METHOD_HIDDEN))
            VECTOR_PUSH(&stack->frames, (SampledFrame){walk.method, walk.bci, stack_walk_is_inlined(&walk)});
    }
}

/* The sampler's thread is the caller, or is stopped. */
static void take_sample(Sampler *sampler)
{
    int64_t nanos = atomic_exchange(&sampler->due_nanos, 0);
    for (SamplerUser user = 0; nanos > 0 && user < SAMPLER_USERS; user++) {
        SampleTaker *take = sampling.takers[user];
        if (take)
            take(sampler->thread, nanos);
    }
}

void profiler_sample_slow(__attribute__((unused)) Thread *t)
{
    profiler_sample_due = false;
    take_sample(own_sampler);
}

void profiler_thread_polled(Thread *t)
{
    accounts_take_sample(t);
    profiler_checkpoint(t);
}

void sampler_catch_up(Thread *t)
{
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&sampling.lock);
    for (Sampler *sampler = LIST_FIRST(&sampling.all); sampler; sampler = LIST_NEXT(sampler, link))
        take_sample(sampler);
    pthread_mutex_unlock(&sampling.lock);
    gc_world_resume(&t->mutator);
}

static void create_timer_locked(Sampler *sampler)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = sampler->thread->life->kernel_id;
    sampler->has_timer = timer_create(sampler->clock, &event, &sampler->timer) == 0;
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (sampler->has_timer) {
        sampler->signalled_nanos = clock_read_nanos(sampler->clock);
        sampler->due_nanos = 0;
    } else if (errno != EINVAL && !atomic_flag_test_and_set(&warned)) { /* EINVAL: it ended while attached. */
        fprintf(stderr, "Warning: the profile leaves out some threads, as it gets no timer: %s\n",
                strerror(errno));
    }
}

static void delete_timer_locked(Sampler *sampler)
{
    if (sampler->has_timer)
        timer_delete(sampler->timer);
    sampler->has_timer = false;
}

static void set_timer_locked(Sampler *sampler)
{
    if (!sampler->has_timer)
        create_timer_locked(sampler);
    /* The kernel looks at CPU timers at its ticks. The first tick that meets this thread is to sample it. */
    struct timespec interval = {sampling.interval_nanos / NANOS_PER_SECOND,
                                sampling.interval_nanos % NANOS_PER_SECOND};
    if (sampler->has_timer)
        timer_settime(sampler->timer, 0, &(struct itimerspec){interval, {.tv_nsec = 1}}, NULL);
}

void profiler_thread_attached(Thread *t)
{
    Sampler *sampler = xcalloc(1, sizeof *sampler);
    sampler->thread = t;
    pthread_getcpuclockid(pthread_self(), &sampler->clock);
    own_sampler = sampler;
    pthread_mutex_lock(&sampling.lock);
    LIST_INSERT_HEAD(&sampling.all, sampler, link);
    if (sampling.interval_nanos) {
        sigset_t wanted;
        sigemptyset(&wanted);
        sigaddset(&wanted, SIGPROF);
        pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
        set_timer_locked(sampler);
    }
    pthread_mutex_unlock(&sampling.lock);
}

void profiler_thread_detaching(__attribute__((unused)) Thread *t)
{
    Sampler *sampler = own_sampler;
    own_sampler = NULL;
    profiler_sample_due = false;
    pthread_mutex_lock(&sampling.lock);
    if (sampler->has_timer)
        sampling.leftover_nanos += clock_read_nanos(CLOCK_THREAD_CPUTIME_ID) - sampler->signalled_nanos;
    delete_timer_locked(sampler);
    LIST_REMOVE(sampler, link);
    pthread_mutex_unlock(&sampling.lock);
    take_sample(sampler);
    free(sampler);
}

bool sampler_has_rival(void)
{
    struct sigaction present;
    sigaction(SIGPROF, NULL, &present);
    return present.sa_handler != SIG_DFL && present.sa_handler != SIG_IGN &&
           present.sa_handler != note_signal;
}

static void change_user(SamplerUser user, SampleTaker *take, int64_t wanted_nanos)
{
    pthread_mutex_lock(&sampling.lock);
    sampling.takers[user] = take;
    sampling.wanted_nanos[user] = wanted_nanos;
    int64_t least_nanos = 0;
    for (SamplerUser each = 0; each < SAMPLER_USERS; each++)
        if (sampling.takers[each] && (!least_nanos || sampling.wanted_nanos[each] < least_nanos))
            least_nanos = sampling.wanted_nanos[each];
    if (least_nanos != sampling.interval_nanos) {
        sampling.interval_nanos = least_nanos;
        for (Sampler *sampler = LIST_FIRST(&sampling.all); sampler; sampler = LIST_NEXT(sampler, link))
            (least_nanos ? set_timer_locked : delete_timer_locked)(sampler);
    }
    pthread_mutex_unlock(&sampling.lock);
}

/* The handler stays for good, since a signal may still be on its way after a stop. */
void sampler_start(SamplerUser user, SampleTaker *take, int64_t interval_nanos)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_ONSTACK},
              NULL);
    change_user(user, take, interval_nanos);
}

void sampler_stop(SamplerUser user)
{
    change_user(user, NULL, 0);
}
