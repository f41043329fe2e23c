/* Signals that the VM needs and that C code in the same process may want as well. The VM's handler stays
 * installed, and passes on what is not meant for the VM. */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef void SignalAction(int number, siginfo_t *info, void *context);

/* Installs `action`, and keeps the host's handler. */
void host_signal_catch(int number, SignalAction *action);
/* Once, before any other thread exists: runs `catch_signals`. With the JDK's libjsig.so in the process, the
 * signals that it catches stay the VM's, and a handler that the host sets later is only kept. */
void host_signals_claim(void (*catch_signals)(void));

/* From such an action: delivers the signal as the kernel would have. False if the host has neither a handler
 * for it nor a way to ignore it. */
bool host_signal_deliver(int number, siginfo_t *info, void *context);
