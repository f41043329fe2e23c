/* JVMTI: the VM's properties, its clock and its objects. */
#include <string.h>

#include "gc/gc.h"
#include "gc/reachable.h"
#include "runtime/options/options.h"
#include "runtime/options/properties.h"
#include "vm/jdk/lang/runtime.h"
#include "vm/jvmti/environment.h"
#include "vm/jvmti/heap_events.h"

JVMTI_FUNCTION(GetSystemProperties, jint *count, char ***keys)
{
    JVMTI_REQUIRE(count && keys, NULL_POINTER);
    *count = (jint)options.properties.count;
    *keys = jvmti_result_new(options.properties.count * sizeof(char *));
    for (jint i = 0; i < *count; i++)
        (*keys)[i] = jvmti_result_text(options.properties.items[i].key);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetSystemProperty, const char *key, char **value)
{
    JVMTI_REQUIRE(key && value, NULL_POINTER);
    JVMTI_REQUIRE(options_property(key), NOT_AVAILABLE);
    *value = jvmti_result_text(options_property(key));
    return JVMTI_ERROR_NONE;
}

/* A null value asks whether the property could be set. What describes the VM and its JDK cannot. */
JVMTI_FUNCTION(SetSystemProperty, const char *key, const char *value)
{
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_ONLOAD, WRONG_PHASE);
    JVMTI_REQUIRE(key, NULL_POINTER);
    JVMTI_REQUIRE(options_property(key) && !text_after(key, "java.vm.") && strcmp(key, "java.home") != 0,
                  NOT_AVAILABLE);
    if (value)
        properties_set(key, value);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetTime, jlong *nanos)
{
    JVMTI_REQUIRE(nanos, NULL_POINTER);
    *nanos = monotonic_nanos();
    return JVMTI_ERROR_NONE;
}

static jvmtiError describe_timer(jvmtiTimerInfo *info, jvmtiTimerKind kind)
{
    JVMTI_REQUIRE(info, NULL_POINTER);
    *info = (jvmtiTimerInfo){.max_value = -1, .kind = kind};
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetTimerInfo, jvmtiTimerInfo *info)
{
    return describe_timer(info, JVMTI_TIMER_ELAPSED);
}

JVMTI_FUNCTION(GetThreadCpuTimerInfo, jvmtiTimerInfo *info)
{
    JVMTI_NEEDS(can_get_thread_cpu_time);
    return describe_timer(info, JVMTI_TIMER_TOTAL_CPU);
}

JVMTI_FUNCTION(GetCurrentThreadCpuTimerInfo, jvmtiTimerInfo *info)
{
    JVMTI_NEEDS(can_get_current_thread_cpu_time);
    return describe_timer(info, JVMTI_TIMER_TOTAL_CPU);
}

JVMTI_FUNCTION(GetJLocationFormat, jvmtiJlocationFormat *format)
{
    JVMTI_REQUIRE(format, NULL_POINTER);
    *format = JVMTI_JLOCATION_JVMBCI;
    return JVMTI_ERROR_NONE;
}

/* Weft has no extensions. */
JVMTI_FUNCTION(GetExtensionFunctions, jint *count, jvmtiExtensionFunctionInfo **functions)
{
    JVMTI_REQUIRE(count && functions, NULL_POINTER);
    *count = 0;
    *functions = NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetExtensionEvents, jint *count, jvmtiExtensionEventInfo **events)
{
    JVMTI_REQUIRE(count && events, NULL_POINTER);
    *count = 0;
    *events = NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetAvailableProcessors, jint *count)
{
    JVMTI_REQUIRE(count, NULL_POINTER);
    *count = (jint)runtime_available_processors();
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetObjectSize, jobject object, jlong *size_bytes)
{
    JVMTI_ENTER();
    Ref ref = jni_ref(t, object);
    JVMTI_REQUIRE(ref, INVALID_OBJECT);
    JVMTI_REQUIRE(size_bytes, NULL_POINTER);
    *size_bytes = (jlong)reachable_size_bytes(ref);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetObjectHashCode, jobject object, jint *hash)
{
    JVMTI_ENTER();
    Ref ref = jni_ref(t, object);
    JVMTI_REQUIRE(ref, INVALID_OBJECT);
    JVMTI_REQUIRE(hash, NULL_POINTER);
    *hash = object_identity_hash(t, ref);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(ForceGarbageCollection)
{
    JVMTI_ENTER();
    gc_collect_for(&t->mutator, GC_CAUSE_TOOL);
    heap_events_flush(t);
    return JVMTI_ERROR_NONE;
}
