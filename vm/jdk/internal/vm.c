/* jdk.internal.misc.VM, and the JDK's other questions about the VM. */
#include "runtime/base/machine.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/options/options.h"
#include "vm/native/builtin.h"
#include "vm/native/env.h"
#include "vm/process/clock.h"

#define VECTOR_SUPPORT "jdk/internal/vm/vector/VectorSupport"

/* The nanoseconds from a given second to now, or -1 if that is 2^32 seconds away or more. */
BUILTIN(nano_time_adjustment)
{
    const int64_t limit_seconds = (int64_t)1 << 32;
    int64_t now = clock_wall_nanos();
    int64_t seconds = now / NANOS_PER_SECOND;
    bool near = args[0].j > seconds - limit_seconds && args[0].j < seconds + limit_seconds;
    result->j = near ? now - args[0].j * NANOS_PER_SECOND : -1;
    return true;
}

/* The engine has no vector registers, so the Vector API runs its own Java code. */
BUILTIN(max_lane_count)
{
    result->i = -1;
    return true;
}

/* For the same reason it has no use for the processor's, which would have it call a library of vector code.
 */
BUILTIN(cpu_features)
{
    result->ref = string_from_utf8(t, "");
    return result->ref != REF_NULL;
}

BUILTIN(refuse_linker)
{
    return throw_unimplemented(t, "jdk.incubator.foreign.CLinker");
}

const BuiltinEntry vm_builtins[] = {
    {"jdk/internal/misc/VM", "getNanoTimeAdjustment", NULL, nano_time_adjustment},
    {VECTOR_SUPPORT, "registerNatives", NULL, builtin_no_work},
    {VECTOR_SUPPORT, "getMaxLaneCount", NULL, max_lane_count},
    {VECTOR_SUPPORT, "getCPUFeatures", NULL, cpu_features},
    {"jdk/internal/foreign/abi/ProgrammableInvoker", "registerNatives", NULL, refuse_linker},
    {"jdk/internal/foreign/abi/ProgrammableUpcallHandler", "registerNatives", NULL, refuse_linker},
    {0},
};

EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env)
{
    JNI_ENTER(env);
    const char *const *arguments = (const char *const *)options.arguments.items;
    return jni_local(t, string_array_new(t, arguments, (int32_t)options.arguments.count));
}

/* Whether a long can be compared and swapped without a lock. */
EXPORT jboolean JVM_SupportsCX8(void)
{
    return ATOMIC_LLONG_LOCK_FREE == 2;
}

/* Lets the JDK read a container's limits for its own metrics. */
EXPORT jboolean JVM_IsUseContainerSupport(void)
{
    return options.in_container;
}

/* Whether a control group allows the process less than the machine has. */
EXPORT jboolean JVM_IsContainerized(void)
{
    return machine_memory_bytes(true) < machine_memory_bytes(false) ||
           machine_processors(true) < machine_processors(false);
}

EXPORT jboolean JVM_IsPreviewEnabled(void)
{
    return options.enable_preview;
}
