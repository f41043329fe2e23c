/* A JVMTI environment, and what the files that serve its functions share. An agent calls those in native
 * state, or from a thread that the VM does not know. */
#pragma once

#include <jvmti.h>
#include <pthread.h>

#include "vm/native/env.h"

/* Never freed, so the list is read without a lock. */
typedef struct Environment {
    jvmtiEnv functions;               /* Its address is the agent's jvmtiEnv pointer. */
    struct Environment *_Atomic next; /* In order of creation, which is the order of events. */
    const void *_Atomic storage;
    jvmtiCapabilities capabilities;
    _Atomic uint64_t enabled_events; /* A bit for each, from JVMTI_MIN_EVENT_TYPE_VAL. */
    /* The callbacks of the events that are ever sent, by the same number. */
    void *_Atomic callbacks[JVMTI_EVENT_VM_START - JVMTI_MIN_EVENT_TYPE_VAL + 1];
    struct TagTable *tags; /* Private to tags.c. */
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

/* Returns an error unless JNI works and the thread is attached. Else as JNI_ENTER. */
#define JVMTI_ENTER()                                                                                \
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_START || jvmti_phase == JVMTI_PHASE_LIVE, WRONG_PHASE); \
    JVMTI_REQUIRE(thread_current(), UNATTACHED_THREAD);                                              \
    JNI_ENTER(jni_env(thread_current()))

/* Memory for a function's result, which the agent gives to Deallocate. Never null. */
void *jvmti_result_new(size_t size_bytes);
char *jvmti_result_text(const char *text);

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
    X(GetTag) X(SetTag) X(GetObjectsWithTags)                                                              \
    X(CreateRawMonitor) X(DestroyRawMonitor) X(RawMonitorEnter) X(RawMonitorExit)                          \
    X(RawMonitorWait) X(RawMonitorNotify) X(RawMonitorNotifyAll)
/* clang-format on */

#define JVMTI_DECLARE(name) __typeof__(*((jvmtiInterface_1 *)0)->name) jvmti_##name;
JVMTI_FUNCTIONS(JVMTI_DECLARE)
