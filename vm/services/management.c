/* The table of functions behind java.lang.management, and the counters that it serves. The numbers of slots
 * and attributes are those that the JDK's libmanagement was built with. */
#include "vm/services/management.h"

#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "gc/gc.h"
#include "loader/loader.h"
#include "runtime/options.h"
#include "runtime/threads.h"
#include "vm/services/clock.h"
#include "vm/services/unimplemented.h"

#define MANAGEMENT_VERSION 0x20030000
#define SUPPORTS_CURRENT_THREAD_CPU_TIME (1U << 3)

typedef enum {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED = 2,
    THREADS_STARTED = 3,
    THREADS_LIVE = 4,
    THREADS_PEAK = 5,
    THREADS_DAEMON = 6,
    START_MILLIS = 7,
    GC_MILLIS = 9,
    GC_COUNT = 10,
    UPTIME_MILLIS = 11,
    VERBOSE_GC = 21,
    VERBOSE_CLASSES = 22,
    CONTENTION_MONITORING = 23,
    THREAD_CPU_TIME = 24,
    THREAD_ALLOCATED_MEMORY = 25,
    FLAG_COUNT = 104,
    PROCESS_ID = 201,
} Attribute;

static _Atomic bool cpu_time_enabled = true;

static jint get_version(void)
{
    return MANAGEMENT_VERSION;
}

static jint get_optional_support(__attribute__((unused)) JNIEnv *env, unsigned *features)
{
    *features = SUPPORTS_CURRENT_THREAD_CPU_TIME;
    return 0;
}

static intptr_t report_attribute(const char *verb, Attribute attribute)
{
    AUTO_FREE char *name = xasprintf("%s management attribute %d", verb, attribute);
    return unimplemented_report(name);
}

static jlong get_long_attribute(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject bean,
                                Attribute attribute)
{
    switch (attribute) {
    case CLASSES_LOADED:
        return (jlong)loader_class_counts().loaded;
    case CLASSES_UNLOADED:
        return (jlong)loader_class_counts().unloaded;
    case THREADS_STARTED:
        return (jlong)thread_counts().started;
    case THREADS_LIVE:
        return (jlong)thread_counts().live;
    case THREADS_PEAK:
        return (jlong)thread_counts().peak;
    case THREADS_DAEMON:
        return (jlong)thread_counts().daemons;
    case START_MILLIS:
        return clock_start_millis();
    case GC_MILLIS:
        return (jlong)(gc_stats().cycle_nanos / NANOS_PER_MILLI);
    case GC_COUNT:
        return (jlong)gc_stats().cycles;
    case UPTIME_MILLIS:
        return clock_uptime_nanos() / NANOS_PER_MILLI;
    case FLAG_COUNT:
        return management_flag_count();
    case PROCESS_ID:
        return getpid();
    default:
        return report_attribute("reading", attribute);
    }
}

static jboolean get_bool_attribute(__attribute__((unused)) JNIEnv *env, Attribute attribute)
{
    switch (attribute) {
    case VERBOSE_GC:
        return options.log_gc;
    case VERBOSE_CLASSES:
        return options.log_class_load;
    case THREAD_CPU_TIME:
        return cpu_time_enabled;
    case CONTENTION_MONITORING:
    case THREAD_ALLOCATED_MEMORY:
        return JNI_FALSE;
    default:
        return (jboolean)report_attribute("reading", attribute);
    }
}

/* Returns the previous value. */
static jboolean set_bool_attribute(JNIEnv *env, Attribute attribute, jboolean value)
{
    if (attribute == THREAD_CPU_TIME)
        return atomic_exchange(&cpu_time_enabled, value != 0);
    return get_bool_attribute(env, attribute) == value ? value
                                                       : (jboolean)report_attribute("changing", attribute);
}

static jobject get_memory_usage(JNIEnv *env, jboolean heap)
{
    if (heap)
        return management_heap_usage(env);
    unimplemented_report("MemoryMXBean.getNonHeapMemoryUsage");
    return NULL;
}

/* Null tells Java that the pool does not record its usage after a collection. */
static jobject get_pool_collection_usage(void)
{
    return NULL;
}

/* In nanoseconds. Id 0 is the current thread. */
static jlong get_thread_cpu_time(__attribute__((unused)) JNIEnv *env, jlong id, jboolean with_system_time)
{
    if (id != 0)
        return unimplemented_report("the CPU time of another thread");
    if (with_system_time) {
        struct timespec time;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
    }
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_utime.tv_sec * NANOS_PER_SECOND + usage.ru_utime.tv_usec * 1000;
}

/* X(slot, name) */
#define UNIMPLEMENTED_SLOTS(X)               \
    X(4, GetThreadInfo)                      \
    X(8, GetPeakMemoryPoolUsage)             \
    X(9, GetOneThreadAllocatedMemory)        \
    X(10, GetThreadAllocatedMemory)          \
    X(15, GetLongAttributes)                 \
    X(16, FindMonitorDeadlockedThreads)      \
    X(17, GetThreadCpuTime)                  \
    X(20, GetInternalThreadTimes)            \
    X(21, ResetStatistic)                    \
    X(22, SetPoolSensor)                     \
    X(23, SetPoolThreshold)                  \
    X(25, GetGCExtAttributeInfo)             \
    X(26, GetLastGCStat)                     \
    X(28, GetThreadCpuTimesWithKind)         \
    X(29, DumpHeap)                          \
    X(30, FindDeadlockedThreads)             \
    X(31, SetVMGlobal)                       \
    X(32, GetTotalThreadAllocatedMemory)     \
    X(33, DumpThreads)                       \
    X(34, SetGCNotificationEnabled)          \
    X(35, GetDiagnosticCommands)             \
    X(36, GetDiagnosticCommandInfo)          \
    X(37, GetDiagnosticCommandArgumentsInfo) \
    X(38, ExecuteDiagnosticCommand)          \
    X(39, SetDiagnosticFrameworkNotificationEnabled)

#define DEFINE_UNIMPLEMENTED(slot, name)                               \
    static intptr_t report_##name(void)                                \
    {                                                                  \
        return unimplemented_report("the management function " #name); \
    }
UNIMPLEMENTED_SLOTS(DEFINE_UNIMPLEMENTED)

#define UNIMPLEMENTED_ENTRY(slot, name) [slot] = report_##name,

/* A function declares its parameters only as far as it uses them. */
static void *const functions[] = {[2] = get_version,
                                  [3] = get_optional_support,
                                  [5] = management_memory_pools,
                                  [6] = management_memory_managers,
                                  [7] = management_heap_usage,
                                  [11] = get_memory_usage,
                                  [12] = get_long_attribute,
                                  [13] = get_bool_attribute,
                                  [14] = set_bool_attribute,
                                  [18] = management_flag_names,
                                  [19] = management_flags,
                                  [24] = get_pool_collection_usage,
                                  [27] = get_thread_cpu_time,
                                  UNIMPLEMENTED_SLOTS(UNIMPLEMENTED_ENTRY)};

/* Null for a version with another layout. */
EXPORT const void *JVM_GetManagement(jint version)
{
    return version == MANAGEMENT_VERSION ? functions : NULL;
}
