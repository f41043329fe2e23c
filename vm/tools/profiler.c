/* Each thread has a timer on its own CPU clock, so one that is blocked, or waits for a core, is never
 * sampled. The timer's signal only notes the CPU time used since the last one and asks for a poll. The thread
 * then records its own stack, where that is sound to walk. No thread waits for another's poll. */
#include "vm/tools/profiler.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

#include "runtime/frames/stack_walk.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"
#include "vm/pack/accounts.h"
#include "vm/tools/flame_graph.h"
#include "vm/tools/profile.h"

#define INTERVAL_NANOS 4000000
/* Bounds the cost of a sample. */
#define MAX_DEPTH 1024

typedef struct Sampler {
    Thread *thread;
    timer_t timer;
    int64_t signalled_nanos;   /* The thread's CPU clock at its last signal. The handler's. */
    bool signalled;            /* Likewise: whether there has been one. */
    _Atomic int64_t due_nanos; /* CPU time that is not in the profile yet. */
    LIST_ENTRY(Sampler) link;
} Sampler;

static struct {
    char *path;
    ProfileFrame too_deep, frameless, unsampled; /* Labels. */
    int64_t start_nanos;                         /* Of the process's CPU clock. */
    /* What ended threads used after their last signals. The first sample of another thread takes it over, or
     * threads that live for less than an interval would hardly count. */
    _Atomic int64_t leftover_nanos;

    pthread_mutex_t lock; /* Guards the rest. Nobody polls while holding it. */
    FILE *file;           /* Null once written. */
    Profile profile;
    LIST_HEAD(, Sampler) samplers;
    ProfileFrame frames[MAX_DEPTH + 1];
} profiler = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local Sampler *_Atomic own_sampler;
_Thread_local _Atomic bool profiler_sample_due;

static int64_t clock_nanos(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void note_signal(__attribute__((unused)) int number)
{
    Sampler *sampler = own_sampler;
    if (!sampler)
        return;
    int64_t now_nanos = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    sampler->due_nanos += now_nanos - sampler->signalled_nanos;
    if (!sampler->signalled)
        sampler->due_nanos += atomic_exchange(&profiler.leftover_nanos, 0);
    sampler->signalled_nanos = now_nanos;
    sampler->signalled = true;
    profiler_sample_due = true;
    gc_request_poll(&sampler->thread->mutator);
}

/* Fills `frames`, innermost first, and returns their number. Hidden ones are left out, as in a stack trace.
 */
static unsigned capture_locked(const Thread *thread)
{
    unsigned depth = 0;
    for (StackWalk walk = stack_walk_begin(thread); stack_walk_next(&walk);) {
        if (depth == MAX_DEPTH) {
            profiler.frames[depth++] = profiler.too_deep;
            break;
        }
        const Method *method = walk.method;
        if (!(method->flags & METHOD_HIDDEN))
            profiler.frames[depth++] = (ProfileFrame){.holder = method->holder->name,
                                                      .name = method->name,
                                                      .is_native = method->access & ACC_NATIVE,
                                                      .is_inlined = stack_walk_is_inlined(&walk)};
    }
    if (depth == 0)
        profiler.frames[depth++] = profiler.frameless;
    return depth;
}

/* The sampler's thread is the caller, or is stopped. */
static void record_locked(Sampler *sampler)
{
    int64_t nanos = atomic_exchange(&sampler->due_nanos, 0);
    if (nanos > 0 && profiler.file)
        profile_add(&profiler.profile, profiler.frames, capture_locked(sampler->thread), nanos);
}

void profiler_sample_slow(__attribute__((unused)) Thread *t)
{
    profiler_sample_due = false;
    pthread_mutex_lock(&profiler.lock);
    record_locked(own_sampler);
    pthread_mutex_unlock(&profiler.lock);
}

void profiler_thread_polled(Thread *t)
{
    accounts_take_sample(t);
    profiler_checkpoint(t);
}

static bool create_timer(timer_t *timer)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer) == 0)
        return true;
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned))
        fprintf(stderr, "Warning: -Xprof leaves out some threads, as it gets no timer: %s\n",
                strerror(errno));
    return false;
}

void profiler_thread_attached(Thread *t)
{
    timer_t timer;
    if (!profiler.path || !create_timer(&timer))
        return;
    Sampler *sampler = xmalloc(sizeof *sampler);
    *sampler = (Sampler){t, timer, clock_nanos(CLOCK_THREAD_CPUTIME_ID)};
    pthread_mutex_lock(&profiler.lock);
    LIST_INSERT_HEAD(&profiler.samplers, sampler, link);
    pthread_mutex_unlock(&profiler.lock);
    own_sampler = sampler;

    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGPROF);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
    /* The kernel looks at CPU timers at its ticks. The first tick that meets this thread is to sample it. */
    timer_settime(timer, 0, &(struct itimerspec){{.tv_nsec = INTERVAL_NANOS}, {.tv_nsec = 1}}, NULL);
}

void profiler_thread_detaching(__attribute__((unused)) Thread *t)
{
    Sampler *sampler = own_sampler;
    if (!sampler)
        return;
    own_sampler = NULL;
    profiler_sample_due = false;
    timer_delete(sampler->timer);
    profiler.leftover_nanos += clock_nanos(CLOCK_THREAD_CPUTIME_ID) - sampler->signalled_nanos;
    pthread_mutex_lock(&profiler.lock);
    record_locked(sampler);
    LIST_REMOVE(sampler, link);
    pthread_mutex_unlock(&profiler.lock);
    free(sampler);
}

static bool wants_flame_graph(void)
{
    const char *suffix = strrchr(profiler.path, '.');
    return suffix && strcasecmp(suffix, ".html") == 0;
}

static void write_profile(void)
{
    pthread_mutex_lock(&profiler.lock);
    FILE *file = profiler.file;
    profiler.file = NULL;
    if (file) {
        Profile *profile = &profiler.profile;
        int64_t rest_nanos =
            clock_nanos(CLOCK_PROCESS_CPUTIME_ID) - profiler.start_nanos - profile->total_nanos;
        if (rest_nanos > 0)
            profile_add(profile, &profiler.unsampled, 1, rest_nanos);
        if (wants_flame_graph())
            flame_graph_write(profile, options_property("sun.java.command") ?: "", file);
        else
            profile_write_collapsed(profile, file);
        bool failed = ferror(file);
        if (fclose(file) != 0 || failed)
            fprintf(stderr, "Cannot write the profile to %s: %s\n", profiler.path, strerror(errno));
    }
    pthread_mutex_unlock(&profiler.lock);
}

void profiler_finish(Thread *t)
{
    if (!profiler.path)
        return;
    /* A thread that is still in a native method has not recorded the time spent there. */
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&profiler.lock);
    for (Sampler *sampler = LIST_FIRST(&profiler.samplers); sampler; sampler = LIST_NEXT(sampler, link))
        record_locked(sampler);
    pthread_mutex_unlock(&profiler.lock);
    gc_world_resume(&t->mutator);
    write_profile();
}

const char *profiler_init(void)
{
    if (!options.profile_path)
        return NULL;
    char *path = log_expand_file_name(options.profile_path);
    /* Appending keeps what the program itself has printed, if the file is its standard output. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    profiler.file = descriptor < 0 ? NULL : fdopen(descriptor, "a");
    if (!profiler.file)
        return xasprintf("Cannot write the profile to %s: %s", path, strerror(errno));
    profiler.path = path;
    profiler.too_deep.name = SYMBOL("[deeper frames]");
    profiler.frameless.name = SYMBOL("[no Java frame]");
    profiler.unsampled.name = SYMBOL("[collector and other threads]");
    profiler.start_nanos = clock_nanos(CLOCK_PROCESS_CPUTIME_ID);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_ONSTACK},
              NULL);
    /* For the ends that do not pass profiler_finish, such as `exit` in a native library. */
    return atexit(write_profile) == 0 ? NULL : "Cannot arrange to write the profile at exit";
}
