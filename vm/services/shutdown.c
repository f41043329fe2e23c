/* java.lang.Shutdown */
#include <stdlib.h>

#include "gc/compiler.h"
#include "runtime/embedder.h"
#include "vm/jvmti/agents.h"
#include "vm/tools/profiler.h"

/* A chance to write out what the VM has recorded, before the hooks run. Weft keeps nothing of the kind. */
EXPORT void JVM_BeforeHalt(void)
{
}

/* Called in native state and under Shutdown's halt lock, so by one thread. It waits for no other. */
EXPORT void JVM_Halt(int status)
{
    Thread *t = thread_current();
    thread_leave_native(t);
    agents_vm_dying(t);
    profiler_finish(t);
    thread_enter_native(t);
    embedder_exit(status);
}
