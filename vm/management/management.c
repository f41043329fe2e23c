/* The table of functions behind java.lang.management, and the counters that it serves. The numbers of slots
 * and attributes are those that the JDK's libmanagement was built with. */
#include "vm/management/management.h"

#include <pthread.h>
#include <unistd.h>

#include "gc/gc.h"
#include "gc/monitoring.h"
#include "loader/load/define.h"
#include "runtime/classes/bytecode.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/threads/thread_list.h"
#include "runtime/threads/thread_view.h"
#include "vm/management/command_bean.h"
#include "vm/native/unimplemented.h"
#include "vm/process/clock.h"

/* The newer table has the older one's slot MOVED_FROM at MOVED_TO, and each slot from there on one higher. */
enum {
    OLDER_VERSION = 0x20030000,
    NEWER_VERSION = 0x20040000,
    MOVED_FROM = 32,
    MOVED_TO = 9,
};

/* For the optional features that are not here, Java throws UnsupportedOperationException. */
enum {
    SUPPORTS_THRESHOLDS = 1 << 0,
    SUPPORTS_WAIT_TIMES = 1 << 2,
    SUPPORTS_CURRENT_THREAD_CPU_TIME = 1 << 3,
    SUPPORTS_OTHER_THREAD_CPU_TIME = 1 << 4,
    SUPPORTS_MONITOR_USAGE = 1 << 5,
    SUPPORTS_SYNCHRONIZER_USAGE = 1 << 6,
    SUPPORTS_DIAGNOSTIC_COMMANDS = 1 << 8,
    SUPPORTS_ALLOCATED_BYTES = 1 << 7,
};

typedef enum {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED = 2,
    THREADS_STARTED = 3,
    THREADS_LIVE = 4,
    THREADS_PEAK = 5,
    THREADS_DAEMON = 6,
    START_MILLIS = 7,
    COMPILE_MILLIS = 8,
    GC_MILLIS = 9,
    GC_COUNT = 10,
    UPTIME_MILLIS = 11,
    VERBOSE_GC = 21,
    VERBOSE_CLASSES = 22,
    CONTENTION_MONITORING = 23,
    THREAD_CPU_TIME = 24,
    THREAD_ALLOCATED_MEMORY = 25,
    LOADED_BYTES = 101,
    UNLOADED_BYTES = 102,
    LOADING_MILLIS = 103,
    FLAG_COUNT = 104,
    PAUSE_COUNT = 105,
    GATHERING_MILLIS = 106,
    PAUSE_MILLIS = 107,
    RUNNING_MILLIS = 108,
    INTERNAL_THREADS = 109,
    CLASSES_INITIALIZED = 110,
    INITIALIZING_MILLIS = 111,
    METHOD_BYTES = 112,
    VERIFYING_MILLIS = 113,
    PROCESS_ID = 201,
    GC_ATTRIBUTE_COUNT = 401,
    RESET_THREADS_PEAK = 801,
    RESET_WAIT_TIMES = 803,
    RESET_POOL_PEAK = 805,
} BeanAttribute;

/* As HotSpot answers when its counters are off. */
#define NOT_MEASURED (-1)

static _Atomic bool cpu_time_enabled = true, allocation_enabled = true;

static _Atomic jint version_in_use;

static jint get_version(void)
{
    return version_in_use;
}

static jint get_optional_support(__attribute__((unused)) JNIEnv *env, unsigned *features)
{
    *features = SUPPORTS_THRESHOLDS | SUPPORTS_WAIT_TIMES | SUPPORTS_ALLOCATED_BYTES |
                SUPPORTS_CURRENT_THREAD_CPU_TIME | SUPPORTS_OTHER_THREAD_CPU_TIME | SUPPORTS_MONITOR_USAGE |
                SUPPORTS_SYNCHRONIZER_USAGE | SUPPORTS_DIAGNOSTIC_COMMANDS;
    return 0;
}

static intptr_t report_attribute(const char *verb, BeanAttribute attribute)
{
    AUTO_FREE char *name = xasprintf("%s management attribute %d", verb, attribute);
    return unimplemented_report(name);
}

static jlong get_long_attribute(JNIEnv *env, jobject bean, BeanAttribute attribute)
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
        return management_collection_millis(env, bean);
    case GC_COUNT:
        return management_collection_count(env, bean);
    case UPTIME_MILLIS:
        return clock_uptime_nanos() / NANOS_PER_MILLI;
    case FLAG_COUNT:
        return management_flag_count();
    case PROCESS_ID:
        return getpid();
    case GC_ATTRIBUTE_COUNT:
        return COLLECTION_ATTRIBUTE_COUNT;
    case LOADED_BYTES:
        return (jlong)loader_class_counts().loaded_bytes;
    case UNLOADED_BYTES:
        return (jlong)loader_class_counts().unloaded_bytes;
    case METHOD_BYTES:
        return (jlong)method_area_usage(true).used_bytes;
    case PAUSE_COUNT:
        return (jlong)gc_stats().pauses;
    case PAUSE_MILLIS:
        return (jlong)gc_stats().pause_nanos / NANOS_PER_MILLI;
    case RUNNING_MILLIS:
        return (clock_uptime_nanos() - (jlong)gc_stats().pause_nanos) / NANOS_PER_MILLI;
    case INTERNAL_THREADS:
        return management_internal_thread_count();
    case COMPILE_MILLIS:
    case LOADING_MILLIS:
    case GATHERING_MILLIS:
    case CLASSES_INITIALIZED:
    case INITIALIZING_MILLIS:
    case VERIFYING_MILLIS:
        return NOT_MEASURED;
    default:
        return report_attribute("reading", attribute);
    }
}

static jboolean get_bool_attribute(__attribute__((unused)) JNIEnv *env, BeanAttribute attribute)
{
    switch (attribute) {
    case VERBOSE_GC:
        return log_is_verbose("gc");
    case VERBOSE_CLASSES:
        return log_is_verbose("class,load");
    case THREAD_CPU_TIME:
        return cpu_time_enabled;
    case CONTENTION_MONITORING:
        return thread_waits_are_timed;
    case THREAD_ALLOCATED_MEMORY:
        return allocation_enabled;
    default:
        return (jboolean)report_attribute("reading", attribute);
    }
}

/* Returns the previous value. */
static jboolean set_bool_attribute(JNIEnv *env, BeanAttribute attribute, jboolean value)
{
    jboolean previous = get_bool_attribute(env, attribute);
    if (attribute == VERBOSE_GC) {
        log_set_verbose("gc", value);
        gc_set_logging(options.log_gc);
    } else if (attribute == VERBOSE_CLASSES) {
        log_set_verbose("class,load", value);
        log_set_verbose("class,unload", value);
    } else if (attribute == THREAD_CPU_TIME) {
        cpu_time_enabled = value;
    } else if (attribute == THREAD_ALLOCATED_MEMORY) {
        allocation_enabled = value;
    } else if (attribute == CONTENTION_MONITORING && value != previous) {
        management_time_waits(env, value);
    }
    return previous;
}

/* It counts the whole of the buffers that threads allocate from. */
static jlong get_total_allocation(void)
{
    return (jlong)gc_stats().allocated_bytes;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, BeanAttribute attribute)
{
    if (attribute == RESET_THREADS_PEAK)
        thread_reset_peak();
    else if (attribute == RESET_POOL_PEAK)
        management_reset_pool_peak(env, subject.l);
    else if (attribute == RESET_WAIT_TIMES) /* Java asks only just before it switches their timing on. */
        management_time_waits(env, true);
    else
        return (jboolean)report_attribute("resetting", attribute);
    return JNI_TRUE;
}

/* X(slot, name) */
#define UNIMPLEMENTED_SLOTS(X) \
    X(15, GetLongAttributes)   \
    X(17, GetThreadCpuTime)    \
    X(26, GetLastGCStat)       \
    X(34, SetGCNotificationEnabled)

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
                                  [4] = management_thread_infos,
                                  [5] = management_memory_pools,
                                  [6] = management_memory_managers,
                                  [7] = management_pool_usage,
                                  [8] = management_pool_peak_usage,
                                  [9] = management_thread_allocation,
                                  [10] = management_thread_allocations,
                                  [11] = management_memory_usage,
                                  [12] = get_long_attribute,
                                  [13] = get_bool_attribute,
                                  [14] = set_bool_attribute,
                                  [16] = management_monitor_deadlocked_threads,
                                  [18] = management_flag_names,
                                  [19] = management_flags,
                                  [20] = management_internal_thread_times,
                                  [21] = reset_statistic,
                                  [22] = management_set_pool_sensor,
                                  [23] = management_set_pool_threshold,
                                  [24] = management_pool_collection_usage,
                                  [25] = management_collection_attributes,
                                  [27] = management_thread_cpu_time,
                                  [28] = management_thread_cpu_times,
                                  [29] = management_dump_heap,
                                  [30] = management_deadlocked_threads,
                                  [31] = management_set_flag,
                                  [32] = get_total_allocation,
                                  [33] = management_dump_threads,
                                  [35] = management_command_names,
                                  [36] = management_describe_commands,
                                  [37] = management_describe_parameters,
                                  [38] = management_run_command,
                                  [39] = management_notify_of_commands,
                                  UNIMPLEMENTED_SLOTS(UNIMPLEMENTED_ENTRY)};

static void *newer_functions[COUNT_OF(functions) + 1];

static void fill_newer_functions(void)
{
    for (size_t slot = 0; slot < COUNT_OF(functions); slot++)
        newer_functions[slot + (slot >= MOVED_TO)] = functions[slot];
    newer_functions[MOVED_TO] = functions[MOVED_FROM];
}

/* Null for a version with another layout. */
EXPORT const void *JVM_GetManagement(jint version)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (version != OLDER_VERSION && version != NEWER_VERSION)
        return NULL;
    version_in_use = version;
    pthread_once(&once, fill_newer_functions);
    return version == OLDER_VERSION ? functions : newer_functions;
}
