/* A JVMTI environment, and what the files that serve its functions share. An agent calls those in native
 * state, or from a thread that the VM does not know. */
#pragma once

#include <jvmti.h>
#include <pthread.h>

#include "vm/native/env.h"

/* What JDK 21 has added. The jvmti.h that Weft is built with may be older. */
enum {
    EVENT_VIRTUAL_THREAD_START = 87,
    EVENT_VIRTUAL_THREAD_END,
    EVENT_COUNT = EVENT_VIRTUAL_THREAD_END - JVMTI_MIN_EVENT_TYPE_VAL + 1,
};
#define ERROR_UNSUPPORTED_OPERATION ((jvmtiError)73)

typedef enum {
    TAGS_OF_OBJECTS,
    TAGS_OF_THREADS, /* Their local storage. */
    TAG_KIND_COUNT,
} TagKind;

/* Never freed, so the list is read without a lock. */
typedef struct Environment {
    jvmtiEnv functions;               /* Its address is the agent's jvmtiEnv pointer. */
    struct Environment *_Atomic next; /* In order of creation, which is the order of events. */
    const void *_Atomic storage;
    jvmtiCapabilities capabilities;
    _Atomic uint64_t enabled_events;         /* A bit for each, from JVMTI_MIN_EVENT_TYPE_VAL. */
    void *_Atomic callbacks[EVENT_COUNT];    /* By the same number. */
    struct TagTable *tables[TAG_KIND_COUNT]; /* Private to tags.c. */
} Environment;

extern Environment *_Atomic jvmti_environments;
extern _Atomic jvmtiPhase jvmti_phase;

static inline Environment *environment_of(jvmtiEnv *env)
{
    return (Environment *)env;
}

/* Declares a function of the table, with its type from jvmti.h and `env` before the parameters given. */
#define JVMTI_FUNCTION(name, ...) \
    jvmtiError JNICALL jvmti_##name(__attribute__((unused)) jvmtiEnv *env, ##__VA_ARGS__)

#define JVMTI_REQUIRE(condition, error) \
    do {                                \
        if (!(condition))               \
            return JVMTI_ERROR_##error; \
    } while (0)

#define JVMTI_NEEDS(capability) \
    JVMTI_REQUIRE(environment_of(env)->capabilities.capability, MUST_POSSESS_CAPABILITY)

/* Returns the error of a step that failed. */
#define JVMTI_CHECK(step)           \
    do {                            \
        jvmtiError error_ = (step); \
        if (error_)                 \
            return error_;          \
    } while (0)

/* Returns an error unless JNI works and the thread is attached. Else as JNI_ENTER. */
#define JVMTI_ENTER()                                                                                \
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_START || jvmti_phase == JVMTI_PHASE_LIVE, WRONG_PHASE); \
    JVMTI_REQUIRE(thread_current(), UNATTACHED_THREAD);                                              \
    JNI_ENTER(jni_env(thread_current()))

/* Memory for a function's result, which the agent gives to Deallocate. Never null. */
void *jvmti_result_new(size_t size_bytes);
char *jvmti_result_text(const char *text);
/* The Signature attribute among those of a class or member, or null. */
char *jvmti_result_generic(const Class *version, const uint8_t *attributes);

/* engine_invoke, with any exception turned into an error. A null method stands for one that is pending. */
jvmtiError jvmti_invoke(Thread *t, Method *method, const Value *arguments, Value *result);

/* False if either is null: a class that is not loaded has no instances. */
static inline bool object_is_of_loaded(Ref object, const Class *class)
{
    return class && object_is_instance(object, class);
}

/* Null if it is no class. */
Class *jvmti_class_of(Thread *t, jclass class);
/* What agents know the method of a frame as. */
jmethodID jvmti_frame_method(Thread *t, Method *method);
bool environment_knows_virtual_threads(const Environment *environment);

/* X(name): the functions that Weft serves. */
/* clang-format off */
#define JVMTI_FUNCTIONS(X)                                                                                 \
    X(Allocate) X(Deallocate) X(DisposeEnvironment) X(GetPhase) X(GetVersionNumber) X(GetErrorName)        \
    X(GetEnvironmentLocalStorage) X(SetEnvironmentLocalStorage)                                            \
    X(GetThreadLocalStorage) X(SetThreadLocalStorage)                                                      \
    X(GetPotentialCapabilities) X(GetCapabilities) X(AddCapabilities) X(RelinquishCapabilities)            \
    X(SetEventCallbacks) X(SetEventNotificationMode)                                                       \
    X(GetSystemProperties) X(GetSystemProperty) X(SetSystemProperty)                                       \
    X(AddToBootstrapClassLoaderSearch) X(AddToSystemClassLoaderSearch)                                     \
    X(GetLoadedClasses) X(GetClassLoaderClasses) X(GetClassSignature) X(GetClassLoader) X(GetNamedModule)  \
    X(IsModifiableClass) X(RedefineClasses) X(RetransformClasses)                                          \
    X(GetCurrentThread) X(GetObjectSize) X(GetObjectHashCode) X(ForceGarbageCollection)                    \
    X(GetTime) X(GetAvailableProcessors)                                                                   \
    X(IsMethodObsolete) X(GetBytecodes) X(GetConstantPool)                                                 \
    X(SetNativeMethodPrefix) X(SetNativeMethodPrefixes)                                                    \
    X(GetTag) X(SetTag) X(GetObjectsWithTags) X(FollowReferences) X(IterateThroughHeap)                    \
    X(IterateOverObjectsReachableFromObject) X(IterateOverReachableObjects) X(IterateOverHeap)             \
    X(IterateOverInstancesOfClass) X(SetHeapSamplingInterval)                                              \
    X(CreateRawMonitor) X(DestroyRawMonitor) X(RawMonitorEnter) X(RawMonitorExit)                          \
    X(RawMonitorWait) X(RawMonitorNotify) X(RawMonitorNotifyAll)                                           \
    X(GetAllThreads) X(GetThreadInfo) X(GetThreadState) X(InterruptThread) X(StopThread) X(RunAgentThread) \
    X(GetTopThreadGroups) X(GetThreadGroupInfo) X(GetThreadGroupChildren)                                  \
    X(SuspendThread) X(SuspendThreadList) X(ResumeThread) X(ResumeThreadList)                              \
    X(GetStackTrace) X(GetAllStackTraces) X(GetThreadListStackTraces) X(GetFrameCount) X(GetFrameLocation) \
    X(GetOwnedMonitorInfo) X(GetOwnedMonitorStackDepthInfo) X(GetCurrentContendedMonitor)                  \
    X(GetObjectMonitorUsage)                                                                               \
    X(GetClassStatus) X(GetClassModifiers) X(GetClassMethods) X(GetClassFields)                            \
    X(GetImplementedInterfaces) X(GetClassVersionNumbers) X(IsInterface) X(IsArrayClass)                   \
    X(GetSourceFileName) X(GetSourceDebugExtension)                                                        \
    X(GetFieldName) X(GetFieldDeclaringClass) X(GetFieldModifiers) X(IsFieldSynthetic)                     \
    X(GetMethodName) X(GetMethodDeclaringClass) X(GetMethodModifiers) X(IsMethodNative)                    \
    X(IsMethodSynthetic) X(GetMaxLocals) X(GetArgumentsSize) X(GetMethodLocation) X(GetLineNumberTable)    \
    X(GetLocalVariableTable)                                                                               \
    X(SetBreakpoint) X(ClearBreakpoint) X(SetFieldAccessWatch) X(ClearFieldAccessWatch)                    \
    X(SetFieldModificationWatch) X(ClearFieldModificationWatch) X(NotifyFramePop) X(PopFrame)              \
    X(GetLocalInstance) X(GetLocalObject) X(GetLocalInt) X(GetLocalLong) X(GetLocalFloat)                  \
    X(GetLocalDouble) X(SetLocalObject) X(SetLocalInt) X(SetLocalLong) X(SetLocalFloat) X(SetLocalDouble)  \
    X(ForceEarlyReturnObject) X(ForceEarlyReturnInt) X(ForceEarlyReturnLong) X(ForceEarlyReturnFloat)      \
    X(ForceEarlyReturnDouble) X(ForceEarlyReturnVoid)                                                      \
    X(GetAllModules) X(AddModuleReads) X(AddModuleExports) X(AddModuleOpens) X(AddModuleUses)              \
    X(AddModuleProvides) X(IsModifiableModule)                                                             \
    X(GetCurrentThreadCpuTime) X(GetThreadCpuTime) X(GetCurrentThreadCpuTimerInfo) X(GetThreadCpuTimerInfo) \
    X(GetTimerInfo) X(GetJLocationFormat) X(GenerateEvents) X(GetExtensionFunctions) X(GetExtensionEvents)
/* clang-format on */

#define JVMTI_DECLARE(name) __typeof__(*((jvmtiInterface_1 *)0)->name) jvmti_##name;
JVMTI_FUNCTIONS(JVMTI_DECLARE)

/* Those of later releases. */
JVMTI_FUNCTION(ClearAllFramePops, jthread thread);
JVMTI_FUNCTION(SuspendAllVirtualThreads, jint except_count, const jthread *except_list);
JVMTI_FUNCTION(ResumeAllVirtualThreads, jint except_count, const jthread *except_list);
