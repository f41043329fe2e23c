#include "vm/process/host_signals.h"

#include <dlfcn.h>
#include <stddef.h>
#include <ucontext.h>

/* What was installed before the VM's handlers. */
static struct sigaction earlier_actions[NSIG];

/* Null unless libjsig is loaded. It stands in for sigaction, and records what the host asks of the VM's
 * signals. */
static struct sigaction *(*recorded_action)(int number);

void host_signal_catch(int number, SignalAction *action)
{
    struct sigaction own = {.sa_sigaction = action, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigaction(number, &own, &earlier_actions[number]);
}

static void tell_libjsig(const char *name)
{
    if (recorded_action)
        ((void (*)(void))dlsym(RTLD_DEFAULT, name))();
}

void host_signals_claim(void (*catch_signals)(void))
{
    recorded_action = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
    tell_libjsig("JVM_begin_signal_setting");
    catch_signals();
    tell_libjsig("JVM_end_signal_setting");
}

static struct sigaction *host_action(int number)
{
    struct sigaction *recorded = recorded_action ? recorded_action(number) : NULL;
    return recorded ?: &earlier_actions[number];
}

/* The instruction that raised it would only run again. */
static bool is_fault(int number, const siginfo_t *info)
{
    return info->si_code > 0 && number != SIGPIPE && number != SIGXFSZ;
}

bool host_signal_deliver(int number, siginfo_t *info, void *context)
{
    struct sigaction *kept = host_action(number), host = *kept;
    if (host.sa_handler == SIG_DFL)
        return false;
    if (host.sa_handler == SIG_IGN)
        return !is_fault(number, info);
    if (host.sa_flags & SA_RESETHAND)
        kept->sa_handler = SIG_DFL;

    sigset_t blocked, previous;
    sigorset(&blocked, &host.sa_mask, &((ucontext_t *)context)->uc_sigmask);
    if (!(host.sa_flags & SA_NODEFER))
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    if (host.sa_flags & SA_SIGINFO)
        host.sa_sigaction(number, info, context);
    else
        host.sa_handler(number);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return true;
}
