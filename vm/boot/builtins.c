#include "vm/boot/builtins.h"

#include "vm/jdk/foreign/foreign.h"
#include "vm/native/unimplemented.h"

const BuiltinEntry *const service_builtins[] = {
    object_builtins,      system_builtins,         thread_builtins,
    thread_list_builtins, virtual_thread_builtins, dump_snapshot_builtins,
    downcall_builtins,    upcall_builtins,         string_builtins,
    float_builtins,       reference_builtins,      vm_builtins,
    collection_builtins,  perf_builtins,           scoped_memory_access_builtins,
    unsafe_builtins,      unsafe_access_builtins,  NULL,
};

bool builtin_no_work(__attribute__((unused)) Thread *t, __attribute__((unused)) Value *args,
                     __attribute__((unused)) Value *result)
{
    return true;
}

/* The JDK's libraries do not load without these, but builtins serve the methods that would call them. */
EXPORT_UNIMPLEMENTED(JVM_ArrayCopy);
EXPORT_UNIMPLEMENTED(JVM_CurrentThread);
EXPORT_UNIMPLEMENTED(JVM_CurrentTimeMillis);
EXPORT_UNIMPLEMENTED(JVM_DumpThreads);
EXPORT_UNIMPLEMENTED(JVM_ExpandStackFrameInfo);
EXPORT_UNIMPLEMENTED(JVM_GetAllThreads);
EXPORT_UNIMPLEMENTED(JVM_GetAndClearReferencePendingList);
EXPORT_UNIMPLEMENTED(JVM_GetClassFileVersion);
EXPORT_UNIMPLEMENTED(JVM_GetNanoTimeAdjustment);
EXPORT_UNIMPLEMENTED(JVM_GetNextThreadIdOffset);
EXPORT_UNIMPLEMENTED(JVM_GetStackTrace);
EXPORT_UNIMPLEMENTED(JVM_HasReferencePendingList);
EXPORT_UNIMPLEMENTED(JVM_HoldsLock);
EXPORT_UNIMPLEMENTED(JVM_IHashCode);
EXPORT_UNIMPLEMENTED(JVM_InternString);
EXPORT_UNIMPLEMENTED(JVM_Interrupt);
EXPORT_UNIMPLEMENTED(JVM_IsThreadAlive);
EXPORT_UNIMPLEMENTED(JVM_PhantomReferenceRefersTo);
EXPORT_UNIMPLEMENTED(JVM_ReferenceClear);
EXPORT_UNIMPLEMENTED(JVM_ReferenceRefersTo);
EXPORT_UNIMPLEMENTED(JVM_ResumeThread);
EXPORT_UNIMPLEMENTED(JVM_SetNativeThreadName);
EXPORT_UNIMPLEMENTED(JVM_SetThreadPriority);
EXPORT_UNIMPLEMENTED(JVM_Sleep);
EXPORT_UNIMPLEMENTED(JVM_SleepNanos);
EXPORT_UNIMPLEMENTED(JVM_StartThread);
EXPORT_UNIMPLEMENTED(JVM_StopThread);
EXPORT_UNIMPLEMENTED(JVM_SuspendThread);
EXPORT_UNIMPLEMENTED(JVM_WaitForReferencePendingList);
EXPORT_UNIMPLEMENTED(JVM_Yield);
