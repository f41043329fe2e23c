/* java.lang.Thread's views of the other threads. */
#include "runtime/objects/known.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/threads/thread_list.h"
#include "vm/inspect/thread_snapshot.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"
#include "vm/native/upcalls.h"

#define THREAD "java/lang/Thread"

BUILTIN(get_threads)
{
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/Thread;");
    if (!array_class)
        return false;
    int32_t listed, count = 0;
    AUTO_FREE Handle *threads = thread_list_objects(t, &listed);
    for (int32_t i = 0; i < listed; i++)
        if (!agents_own_thread(*threads[i]))
            threads[count++] = threads[i];
    Ref array = array_new(t, array_class, count);
    for (int32_t i = 0; array && i < count; i++)
        array_set_ref(t, array, i, *threads[i]);
    result->ref = array;
    return array != REF_NULL;
}

/* (Thread[] threads), none of them null. One that has ended gets null. */
BUILTIN(dump_threads)
{
    int32_t count = array_length(args[0].ref);
    AUTO_FREE int64_t *ids = xcalloc((size_t)count + 1, sizeof(int64_t));
    for (int32_t i = 0; i < count; i++)
        ids[i] = thread_id_of(array_get_ref(args[0].ref, i));
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_take(
        t, (SnapshotRequest){.ids = ids, .id_count = (size_t)count, .max_depth = ALL_FRAMES});
    Handle traces = handle_new(
        t, reflect_new_array(t, KNOWN_CLASS(t, "[[Ljava/lang/StackTraceElement;"), (uint32_t)count));
    for (int32_t i = 0; *traces && i < count; i++) {
        const ThreadSample *sample = thread_snapshot_find(&snapshot, ids[i]);
        if (sample && !reflect_store_element(t, traces, i, thread_sample_trace(t, sample)))
            return false;
    }
    return reflect_return(t, result, *traces);
}

/* Null if the thread has ended. */
BUILTIN(get_stack_trace)
{
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_of_one(t, &args[0].ref, false);
    return reflect_return(t, result, snapshot.count ? thread_sample_trace(t, snapshot.items) : REF_NULL);
}

const BuiltinEntry all_threads_builtins[] = {
    {THREAD, "getThreads", NULL, get_threads},
    {"sun/management/ThreadImpl", "getThreads", NULL, get_threads},
    {THREAD, "dumpThreads", NULL, dump_threads},
    {THREAD, "getStackTrace0", NULL, get_stack_trace},
    {0},
};
