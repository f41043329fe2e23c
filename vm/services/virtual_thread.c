/* Virtual threads, continuations and scoped values. */
#include <jni.h>

#include "vm/services/builtins.h"
#include "vm/services/unimplemented.h"

#define THREAD "java/lang/Thread"

BUILTIN(current_carrier_thread)
{
    result->ref = t->object;
    return true;
}

const BuiltinEntry virtual_thread_builtins[] = {
    {THREAD, "currentCarrierThread", NULL, current_carrier_thread},
    {THREAD, "ensureMaterializedForStackWalk", NULL, builtin_no_work},
    {0},
};

EXPORT jboolean JVM_IsContinuationsSupported(void)
{
    return JNI_FALSE;
}

EXPORT jboolean JVM_IsForeignLinkerSupported(void)
{
    return JNI_FALSE;
}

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
