/* jdk.internal.misc.Signal. A handler only counts the signal; the dispatcher thread tells Java. */
#include "vm/jdk/internal/signals.h"

#include <errno.h>
#include <jni.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "runtime/frames/backtrace.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "runtime/threads/life_cycle.h"
#include "vm/process/clock.h"
#include "vm/process/crash.h"
#include "vm/process/host_signals.h"

typedef void SignalHandler(int);

/* Java names a handler by its address, with SIG_DFL and SIG_IGN as they are, and this for its own. */
#define JAVA_HANDLER ((SignalHandler *)2)

static _Atomic unsigned pending[NSIG];
static sem_t arrivals; /* Posted after each increment of `pending`. */

static DispatcherDuties duties; /* Set before the dispatcher starts. */

static void count_signal(int number)
{
    int interrupted_errno = errno;
    atomic_fetch_add(&pending[number], 1);
    sem_post(&arrivals);
    errno = interrupted_errno;
}

/* The write that raised it fails, which is all that Java needs. Unlike SIG_IGN, a handler is not inherited by
 * the programs that a child process runs. */
static void on_failed_write(int number, siginfo_t *info, void *context)
{
    host_signal_deliver(number, info, context);
}

/* Returns the previous handler, or SIG_ERR. */
static SignalHandler *install(int number, SignalHandler *handler)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    struct sigaction previous;
    return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

static void catch_shared_signals(void)
{
    crash_catch_faults();
    host_signal_catch(SIGPIPE, on_failed_write);
    host_signal_catch(SIGXFSZ, on_failed_write);
}

void signals_init(void)
{
    sem_init(&arrivals, 0, 0);
    host_signals_claim(catch_shared_signals);
    crash_catch_abort();
    if (!options.reduce_signals)
        install(SIGQUIT, count_signal);
}

static void dispatch(Thread *t, int number)
{
    if (number == SIGQUIT) {
        duties.on_quit(t);
        return;
    }
    Method *method = KNOWN_METHOD(t, "jdk/internal/misc/Signal", "dispatch", "(I)V");
    if (!method || !engine_invoke(t, method, &(Value){.i = number}, NULL))
        exception_print(exception_take(t));
}

/* In native state. */
static void await_signal(void)
{
    if (!duties.on_idle) {
        sem_wait(&arrivals);
        return;
    }
    for (bool arrived = false; !arrived; duties.on_idle()) {
        int64_t nanos = monotonic_nanos() + duties.idle_nanos;
        struct timespec deadline = {nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
        arrived = sem_clockwait(&arrivals, CLOCK_MONOTONIC, &deadline) == 0;
    }
}

static void run_dispatcher(Thread *t)
{
    /* The process may have been started with it blocked, and some thread must take it. */
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGQUIT);
    if (!options.reduce_signals)
        pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);

    for (;;) {
        thread_enter_native(t);
        await_signal();
        thread_leave_native(t);
        for (int number = 1; number < NSIG; number++)
            for (unsigned count = atomic_exchange(&pending[number], 0); count > 0; count--)
                dispatch(t, number);
    }
}

bool signals_start_dispatcher(Thread *t, DispatcherDuties given)
{
    duties = given;
    return thread_start_service(t, "Signal Dispatcher", true, run_dispatcher);
}

/* `name` has no "SIG". Returns -1 for an unknown one. */
EXPORT jint JVM_FindSignal(const char *name)
{
    static const struct {
        const char *name;
        int number;
    } aliases[] = {{"CLD", SIGCHLD}, {"IO", SIGIO}, {"IOT", SIGABRT}};
    for (int number = 1; number < NSIG; number++) {
        const char *known = sigabbrev_np(number);
        if (known && strcmp(known, name) == 0)
            return number;
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].name, name) == 0)
            return aliases[i].number;
    return -1;
}

static bool is_shutdown_signal(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

static bool is_reserved(int number)
{
    return number == SIGQUIT || number == SIGSEGV || number == SIGFPE || number == SIGILL ||
           (is_shutdown_signal(number) && options.reduce_signals);
}

/* Under nohup and the like, a shutdown signal stays ignored. */
static bool stays_ignored(int number)
{
    struct sigaction current;
    return is_shutdown_signal(number) && sigaction(number, NULL, &current) == 0 &&
           current.sa_handler == SIG_IGN;
}

/* Returns the previous handler, or SIG_ERR to refuse. */
EXPORT SignalHandler *JVM_RegisterSignal(jint number, SignalHandler *handler)
{
    if (is_reserved(number))
        return SIG_ERR;
    if (stays_ignored(number))
        return SIG_IGN;
    SignalHandler *previous = install(number, handler == JAVA_HANDLER ? count_signal : handler);
    return previous == count_signal ? JAVA_HANDLER : previous;
}

EXPORT jboolean JVM_RaiseSignal(jint number)
{
    return !is_reserved(number) && !stays_ignored(number) && raise(number) == 0;
}
