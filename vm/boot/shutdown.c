/* java.lang.Shutdown, and the last steps of every orderly end. */
#include "vm/boot/shutdown.h"

#include <unistd.h>

#include "loader/registry/loaders.h"
#include "runtime/base/embedder.h"
#include "runtime/classes/code.h"
#include "runtime/threads/thread_list.h"
#include "runtime/upcalls.h"
#include "vm/jvmti/agents.h"
#include "vm/recorder/recorder.h"
#include "vm/run/packed.h"
#include "vm/tools/profiler.h"

/* A call into a library cannot be stopped, and may be blocked for good. It gets as long as HotSpot gives. */
#define GRACE_NANOS ((int64_t)300 * 1000 * 1000)
#define NAP_MICROS 500

static _Thread_local bool stopped_others;

/* The JDK's own libraries have no destructors, and idle threads wait in them. */
static bool calls_other_library(const Method *method)
{
    return method && method->access & ACC_NATIVE &&
           (method->holder->loader != loader_boot() || method->name == SYMBOL("linkToNative"));
}

static void await_return(Thread *other, void *deadline)
{
    if (other == thread_current() || !other->pc || !calls_other_library(code_at(other->pc)->method))
        return;
    while (!gc_is_held(&other->mutator) && monotonic_nanos() < *(int64_t *)deadline)
        usleep(NAP_MICROS);
}

void shutdown_stop_threads(Thread *t)
{
    gc_world_stop(&t->mutator);
    stopped_others = true;
    threads_visit_stopped(await_return, &(int64_t){monotonic_nanos() + GRACE_NANOS});
    thread_enter_native(t);
}

bool shutdown_is_by_caller(void)
{
    return stopped_others;
}

/* A chance to write out what the VM has recorded, before the hooks run. Weft keeps nothing of the kind. */
EXPORT void JVM_BeforeHalt(void)
{
}

/* Called in native state and under Shutdown's halt lock, so by one thread. */
EXPORT void JVM_Halt(int status)
{
    Thread *t = thread_current();
    thread_leave_native(t);
    agents_vm_dying(t);
    profiler_finish(t);
    recorder_finish(t);
    packed_finish();
    shutdown_stop_threads(t);
    embedder_exit(status);
}
