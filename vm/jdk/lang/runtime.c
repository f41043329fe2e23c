/* java.lang.Runtime */
#include "vm/jdk/lang/runtime.h"

#include "gc/gc.h"
#include "runtime/base/machine.h"
#include "runtime/options/options.h"
#include "vm/native/env.h"
#include "vm/process/clock.h"

/* Counting processors reads several files, so a count is used for this long. */
#define PROCESSOR_COUNT_NANOS (INT64_C(20) * NANOS_PER_MILLI)

/* The uptime at which the last collection that a program asked for began. */
static _Atomic int64_t last_request_nanos;

EXPORT void JVM_GC(void)
{
    if (options.disable_explicit_gc)
        return;
    JNI_ENTER(jni_env(thread_current()));
    atomic_store_explicit(&last_request_nanos, clock_uptime_nanos(), memory_order_relaxed);
    gc_collect_for(&t->mutator, GC_CAUSE_PROGRAM);
}

/* An upper bound, in milliseconds, on how long any object has gone without being examined. */
EXPORT jlong JVM_MaxObjectInspectionAge(void)
{
    int64_t since = atomic_load_explicit(&last_request_nanos, memory_order_relaxed);
    return (clock_uptime_nanos() - since) / NANOS_PER_MILLI;
}

EXPORT jlong JVM_TotalMemory(void)
{
    return (jlong)gc_stats().committed_bytes;
}

EXPORT jlong JVM_FreeMemory(void)
{
    GcStats stats = gc_stats();
    return stats.used_bytes < stats.committed_bytes ? (jlong)(stats.committed_bytes - stats.used_bytes) : 0;
}

EXPORT jlong JVM_MaxMemory(void)
{
    return (jlong)gc_stats().max_bytes;
}

unsigned runtime_available_processors(void)
{
    static _Atomic unsigned recounted; /* 0 while the count of start-up holds. */
    static _Atomic int64_t counted_nanos;
    int64_t now_nanos = clock_uptime_nanos();
    if (!options.processors_given && now_nanos - counted_nanos > PROCESSOR_COUNT_NANOS) {
        recounted = machine_processors(options.in_container);
        counted_nanos = now_nanos;
    }
    return recounted ?: options.processors;
}

EXPORT jint JVM_ActiveProcessorCount(void)
{
    return (jint)runtime_available_processors();
}
