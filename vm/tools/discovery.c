#include "vm/tools/discovery.h"

#include <stdlib.h>
#include <unistd.h>

#include "runtime/options/tool_options.h"
#include "vm/process/perf_file.h"
#include "vm/tools/attach.h"

/* A forked child inherits the exit handler, and must leave its parent's files alone. */
static _Atomic pid_t owner;

void discovery_announce(Thread *t)
{
    attach_init(t);
    if (tool_options.perf_data && !tool_options.perf_data_private)
        perf_file_publish();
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
