/* The natives of Continuation, VirtualThread and scoped values. Those that only read or write a member of the
 * Thread are instructions. */
#include <jni.h>

#include "runtime/frames/frozen.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "runtime/threads/virtual_monitor.h"
#include "vm/jdk/continuation/continuation.h"
#include "vm/native/builtin.h"
#include "vm/native/unimplemented.h"

/* Of the methods named runWith, after the receiver. */
#define BINDINGS_ARGUMENT 1

/* (Continuation, boolean isContinue, boolean isVirtualThread) */
BUILTIN(enter)
{
    return continuation_run(t, &args[0].ref, args[2].i);
}

BUILTIN(yield)
{
    Pinned pinned = PINNED_NOT;
    bool goes_on = continuation_yield(t, &pinned);
    result->i = (int32_t)pinned;
    return goes_on;
}

BUILTIN(why_pinned)
{
    result->i = (int32_t)continuation_pinned(t);
    return true;
}

BUILTIN(take_unblocked)
{
    result->ref = virtual_monitor_take_unblocked(t);
    return true;
}

/* Java asks only after an error has made the VM forget the thread's bindings. */
BUILTIN(find_bindings)
{
    result->ref = REF_NULL;
    for (StackWalk walk = stack_walk_begin(t); !result->ref && stack_walk_next(&walk);)
        if (walk.method->name == SYMBOL("runWith") && stack_walk_reads_arguments(walk.method))
            result->ref = stack_walk_argument(&walk, BINDINGS_ARGUMENT);
    return true;
}

const BuiltinEntry virtual_thread_builtins[] = {
    {CONTINUATION_CLASS, "registerNatives", NULL, builtin_no_work},
    {CONTINUATION_CLASS, "enterSpecial", NULL, enter},
    {CONTINUATION_CLASS, "doYield", NULL, yield},
    {CONTINUATION_CLASS, "isPinned0", NULL, why_pinned},
    {VIRTUAL_THREAD_CLASS, "takeVirtualThreadListToUnblock", NULL, take_unblocked},
    {"java/lang/Thread", "findScopedValueBindings", NULL, find_bindings},
    {0},
};

EXPORT jboolean JVM_IsContinuationsSupported(void)
{
    return JNI_TRUE;
}

/* The JDK's libraries do not load without these, but builtins and instructions serve their methods. */
EXPORT_UNIMPLEMENTED(JVM_CreateThreadSnapshot);
EXPORT_UNIMPLEMENTED(JVM_CurrentCarrierThread);
EXPORT_UNIMPLEMENTED(JVM_EnsureMaterializedForStackWalk_func);
EXPORT_UNIMPLEMENTED(JVM_FindScopedValueBindings);
EXPORT_UNIMPLEMENTED(JVM_RegisterContinuationMethods);
EXPORT_UNIMPLEMENTED(JVM_ScopedValueCache);
EXPORT_UNIMPLEMENTED(JVM_SetCurrentThread);
EXPORT_UNIMPLEMENTED(JVM_SetScopedValueCache);
EXPORT_UNIMPLEMENTED(JVM_SetStackWalkContinuation);
EXPORT_UNIMPLEMENTED(JVM_TakeVirtualThreadListToUnblock);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadDisableSuspend);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadEnd);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadHideFrames);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadMount);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadPinnedEvent);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadStart);
EXPORT_UNIMPLEMENTED(JVM_VirtualThreadUnmount);
