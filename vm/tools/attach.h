/* The socket through which jstack, jmap and jcmd reach the VM. Nothing listens until a tool asks. */
#pragma once

#include "runtime/stacks/thread.h"

/* At start-up. Listens at once if the options ask for that, or leave tools no signal to ask with. */
void attach_init(Thread *t);
/* For SIGQUIT. If a tool has left the file with which it asks to attach, listens and returns true. May
 * collect. */
bool attach_listen_if_asked(Thread *t);
/* Removes the socket's name for good. From any thread. */
void attach_withdraw(void);
