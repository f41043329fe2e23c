/* The files in /tmp by which tools discover the VM. */
#pragma once

#include "runtime/stacks/thread.h"

/* Once the VM can serve tools. What it makes is removed at exit. May collect. */
void discovery_announce(Thread *t);
/* For a process that outlives its VM. From any thread. */
void discovery_withdraw(void);
