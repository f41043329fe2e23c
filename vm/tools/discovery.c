#include "vm/tools/discovery.h"

#include <stdlib.h>
#include <unistd.h>

#include "vm/process/perf_file.h"
#include "vm/tools/attach.h"
#include "vm/tools/counters.h"

/* A forked child inherits the exit handler, and must leave its parent's files alone. */
static _Atomic pid_t owner;

void discovery_announce(Thread *t)
{
    attach_init(t);
    counters_publish();
    owner = getpid();
    (void)atexit(discovery_withdraw);
}

void discovery_withdraw(void)
{
    if (atomic_exchange(&owner, 0) != getpid())
        return;
    attach_withdraw();
    perf_file_withdraw();
}
