/* ThreadMXBean: descriptions of threads, deadlocks, and what each thread has used. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gc/monitoring.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/thread_list.h"
#include "vm/inspect/thread_snapshot.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/management/management.h"
#include "vm/native/env.h"
#include "vm/process/clock.h"

#define INFO "java/lang/management/ThreadInfo"
#define OBJECTS "[Ljava/lang/Object;"

#define STATE_SUSPENDED 0x00100000
#define STATE_IN_NATIVE 0x00400000
#define TIME_NOT_MONITORED (-1)

static int64_t *copy_ids(Ref ids)
{
    size_t size_bytes = (size_t)array_length(ids) * sizeof(int64_t);
    return memcpy(xmalloc(size_bytes + 1), array_data(ids), size_bytes);
}

/* Java asks for all frames with a negative depth. The caller frees the ids. */
static SnapshotRequest request_for(Ref ids, jint max_depth)
{
    SnapshotRequest request = {.max_depth = max_depth < 0 ? ALL_FRAMES : (uint32_t)max_depth};
    if (ids) {
        request.id_count = (size_t)array_length(ids);
        request.ids = copy_ids(ids);
    }
    return request;
}

/* The monitors of frames that were not asked for are left out, and they are the oldest. */
static uint32_t count_shown_monitors(const ThreadSample *sample)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sample->monitors.count; i++)
        count += sample->monitors.items[i].depth < (int32_t)sample->frames.count;
    return count;
}

/* Makes an Object[] of the monitors and an int[] of their depths, both newest first. */
static bool list_monitors(Thread *t, const ThreadSample *sample, Handle monitors, Handle depths)
{
    uint32_t count = count_shown_monitors(sample);
    *monitors = reflect_new_array(t, KNOWN_CLASS(t, OBJECTS), count);
    *depths = *monitors ? array_new_primitive(t, TYPE_INT, (int32_t)count) : REF_NULL;
    for (uint32_t i = 0; *depths && i < count; i++) {
        HeldLock lock = sample->monitors.items[sample->monitors.count - 1 - i];
        array_set_ref(t, *monitors, (int32_t)i, *lock.object);
        ((int32_t *)array_data(*depths))[i] = lock.depth;
    }
    return *depths != REF_NULL;
}

static Ref list_synchronizers(Thread *t, const ThreadSample *sample)
{
    Ref array = reflect_new_array(t, KNOWN_CLASS(t, OBJECTS), sample->synchronizers.count);
    for (uint32_t i = 0; array && i < sample->synchronizers.count; i++)
        array_set_ref(t, array, (int32_t)i, *sample->synchronizers.items[i]);
    return array;
}

static int64_t wait_millis(int64_t nanos)
{
    return thread_waits_are_timed ? nanos / NANOS_PER_MILLI : TIME_NOT_MONITORED;
}

static Ref new_info(Thread *t, const ThreadSample *sample, bool with_monitors)
{
    Method *constructor = KNOWN_METHOD(t, INFO, "<init>",
                                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                       "[Ljava/lang/StackTraceElement;" OBJECTS "[I" OBJECTS ")V");
    HANDLE_SCOPE(t);
    Handle monitors = handle_new(t, REF_NULL);
    Handle depths = handle_new(t, REF_NULL);
    if (!constructor || (with_monitors && !list_monitors(t, sample, monitors, depths)))
        return REF_NULL;
    Handle synchronizers = handle_new(t, list_synchronizers(t, sample));
    Handle trace = handle_new(t, *synchronizers ? thread_sample_trace(t, sample) : REF_NULL);
    Handle info = handle_new(t, *trace ? object_new(t, constructor->holder) : REF_NULL);
    /* A carrier is described as waiting for its virtual thread, which owns itself. */
    const ThreadSample *carried = sample->carried;
    int32_t status = carried ? STATUS_WAITING : sample->view.status;
    Value arguments[] = {
        {.ref = *info},
        {.ref = *sample->object},
        {.i = status | (sample->in_native ? STATE_IN_NATIVE : 0) | (sample->suspended ? STATE_SUSPENDED : 0)},
        {.ref = carried ? *carried->object : *sample->awaited},
        {.ref = carried ? *carried->object : *sample->owner_object},
        {.bits = sample->view.blocked_count},
        {.j = wait_millis(sample->view.blocked_nanos)},
        {.bits = sample->view.waited_count},
        {.j = wait_millis(sample->view.waited_nanos)},
        {.ref = *trace},
        {.ref = *monitors},
        {.ref = *depths},
        {.ref = *synchronizers}};
    return *info && engine_invoke(t, constructor, arguments, NULL) ? *info : REF_NULL;
}

/* A ThreadInfo[], with null for an id that no live thread has. Frees the request's ids. */
static Ref new_infos(Thread *t, SnapshotRequest request)
{
    HANDLE_SCOPE(t);
    AUTO_FREE const int64_t *ids = request.ids;
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_take(t, request);
    uint32_t count = ids ? (uint32_t)request.id_count : snapshot.count;
    Handle infos = handle_new(t, reflect_new_array(t, KNOWN_CLASS(t, "[L" INFO ";"), count));
    for (uint32_t i = 0; *infos && i < count; i++) {
        const ThreadSample *sample = ids ? thread_snapshot_find(&snapshot, ids[i]) : &snapshot.items[i];
        if (sample && !reflect_store_element(t, infos, (int32_t)i, new_info(t, sample, request.lock_depths)))
            return REF_NULL;
    }
    return *infos;
}

jint management_thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray result)
{
    JNI_ENTER(env);
    Ref infos = new_infos(t, request_for(jni_ref(t, ids), max_depth));
    return infos && array_copy(t, infos, 0, jni_ref(t, result), 0, array_length(infos)) ? 0 : -1;
}

jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                     jint max_depth)
{
    JNI_ENTER(env);
    SnapshotRequest request = request_for(jni_ref(t, ids), max_depth);
    request.lock_depths = monitors;
    request.synchronizers = synchronizers;
    return jni_local(t, new_infos(t, request));
}

/* A Thread[], or null if there are none. */
static Ref find_deadlocked(Thread *t, bool monitors_only)
{
    HANDLE_SCOPE(t);
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_take(t, (SnapshotRequest){0});
    SampleList found = thread_snapshot_deadlocks(&snapshot, monitors_only);
    for (uint32_t i = 0, cycles = found.count; i < cycles; i++)
        for (ThreadSample *sample = found.items[i]->owner; sample != found.items[i]; sample = sample->owner)
            VECTOR_PUSH(&found, sample);
    Ref threads =
        found.count ? reflect_new_array(t, KNOWN_CLASS(t, "[Ljava/lang/Thread;"), found.count) : REF_NULL;
    for (uint32_t i = 0; threads && i < found.count; i++)
        array_set_ref(t, threads, (int32_t)i, *found.items[i]->object);
    free(found.items);
    return threads;
}

jobjectArray management_deadlocked_threads(JNIEnv *env, jboolean monitors_only)
{
    JNI_ENTER(env);
    return jni_local(t, find_deadlocked(t, monitors_only));
}

jobjectArray management_monitor_deadlocked_threads(JNIEnv *env)
{
    return management_deadlocked_threads(env, JNI_TRUE);
}

/* The id 0 stands for the caller. */
static jlong measure_one(JNIEnv *env, jlong id, ThreadMeasure measure)
{
    JNI_ENTER(env);
    if (id != 0)
        return thread_measure(id, measure);
    return measure == MEASURE_ALLOCATED_BYTES ? (jlong)gc_allocated_bytes(&t->mutator)
                                              : thread_cpu_time(gettid(), measure == MEASURE_CPU_NANOS);
}

static void measure_many(JNIEnv *env, jlongArray ids, jlongArray figures, ThreadMeasure measure)
{
    JNI_ENTER(env);
    for (int32_t i = 0; i < array_length(jni_ref(t, ids)); i++) {
        int64_t figure = thread_measure(((const int64_t *)array_data(jni_ref(t, ids)))[i], measure);
        ((int64_t *)array_data(jni_ref(t, figures)))[i] = figure;
        thread_poll(t);
    }
}

jlong management_thread_cpu_time(JNIEnv *env, jlong id, jboolean with_system_time)
{
    return measure_one(env, id, with_system_time ? MEASURE_CPU_NANOS : MEASURE_USER_NANOS);
}

void management_thread_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system_time)
{
    measure_many(env, ids, times, with_system_time ? MEASURE_CPU_NANOS : MEASURE_USER_NANOS);
}

jlong management_thread_allocation(JNIEnv *env, jlong id)
{
    return measure_one(env, id, MEASURE_ALLOCATED_BYTES);
}

void management_thread_allocations(JNIEnv *env, jlongArray ids, jlongArray sizes)
{
    measure_many(env, ids, sizes, MEASURE_ALLOCATED_BYTES);
}

static void reset_wait_times(Thread *other, __attribute__((unused)) void *context)
{
    thread_reset_wait_times(other, monotonic_nanos());
}

void management_time_waits(JNIEnv *env, bool on)
{
    JNI_ENTER(env);
    thread_waits_are_timed = on;
    if (on)
        thread_visit_all(t, reset_wait_times, NULL);
}
