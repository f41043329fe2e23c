/* The VM's presence in /tmp, where tools look for it. */
#pragma once

#include "runtime/stacks/thread.h"

/* Once the VM can serve tools. What it makes is removed at exit. May collect. */
void presence_announce(Thread *t);
/* For a process that outlives its VM. From any thread. */
void presence_withdraw(void);
