/* The parts of the management table that lie outside management.c. libmanagement calls each in native
 * state. */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* Those of the given manager or pool, or all for null. */
jobjectArray management_memory_pools(JNIEnv *env, jobject manager);
jobjectArray management_memory_managers(JNIEnv *env, jobject pool);
jobject management_memory_usage(JNIEnv *env, jboolean heap);
jobject management_pool_usage(JNIEnv *env, jobject pool);
jobject management_pool_peak_usage(JNIEnv *env, jobject pool);
void management_reset_pool_peak(JNIEnv *env, jobject pool);
/* Null for a pool that is not collected. */
jobject management_pool_collection_usage(JNIEnv *env, jobject pool);
void management_set_pool_sensor(JNIEnv *env, jobject pool, jint kind, jobject sensor);
/* Returns the previous limit. */
jlong management_set_pool_threshold(JNIEnv *env, jobject pool, jint kind, jlong limit_bytes);

/* What a GcInfo holds beyond the standard items, in the layout that libmanagement_ext reads. */
typedef struct {
    const char *name;
    char type;
    const char *description;
} CollectionAttribute;

#define COLLECTION_ATTRIBUTE_COUNT 1
/* What a GarbageCollectorMXBean has counted so far. */
jlong management_collection_count(JNIEnv *env, jobject bean);
jlong management_collection_millis(JNIEnv *env, jobject bean);
/* Fills `attributes` and returns their number. */
jint management_collection_attributes(JNIEnv *env, jobject bean, CollectionAttribute *attributes);

/* Fills `result`, which is as long as `ids`. Returns 0, or -1 if it throws. */
jint management_thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray result);
/* Of every thread if `ids` is null. */
jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                     jint max_depth);
jobjectArray management_deadlocked_threads(JNIEnv *env, jboolean monitors_only);
jobjectArray management_monitor_deadlocked_threads(JNIEnv *env);
/* In nanoseconds, or -1 for a thread that is not alive. For the first, id 0 is the current thread. */
jlong management_thread_cpu_time(JNIEnv *env, jlong id, jboolean with_system_time);
void management_thread_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system_time);
/* The same for the bytes that a thread has allocated. */
jlong management_thread_allocation(JNIEnv *env, jlong id);
void management_thread_allocations(JNIEnv *env, jlongArray ids, jlongArray sizes);
/* Switches the timing of blocked and waiting threads. Each time that it goes on, it starts from zero. */
void management_time_waits(JNIEnv *env, bool on);

/* The VM's own threads, which have no java.lang.Thread. The second fills both arrays as far as they go, with
 * times in nanoseconds, and returns how many it filled. */
jint management_internal_thread_count(void);
jint management_internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times);

/* An option of the VM, in the layout that libmanagement_ext reads. */
typedef struct {
    jstring name; /* Null for a name that is not an option. */
    jvalue value;
    jint type, origin;
    unsigned attributes;
    void *reserved[2];
} ManagedFlag;

jint management_flag_count(void);
jobjectArray management_flag_names(JNIEnv *env);
/* Describes the options in `wanted`, or all if it is null, up to `capacity`. Returns how many it found. */
jint management_flags(JNIEnv *env, jobjectArray wanted, ManagedFlag *flags, jint capacity);
/* Java has checked that the option can be written, and the value's type. */
void management_set_flag(JNIEnv *env, jstring name, jvalue value);

/* HotSpotDiagnosticMXBean.dumpHeap, for the management table. Returns 0, or -1 if it throws. */
jint management_dump_heap(JNIEnv *env, jstring path, jboolean live);
