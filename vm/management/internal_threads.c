/* HotspotThreadMBean. The collector's and the optimiser's threads are in no list, so the kernel's is read. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/objects/jstring.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread_view.h"
#include "vm/management/management.h"
#include "vm/native/env.h"

#define TASKS "/proc/self/task"

typedef struct {
    char name[32];
    pid_t kernel_id;
} InternalThread;

typedef VECTOR(InternalThread) InternalThreads;

static bool read_name(InternalThread *thread)
{
    AUTO_FREE char *path = xasprintf(TASKS "/%d/comm", thread->kernel_id);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool done = fscanf(file, "%31[^\n]", thread->name) == 1;
    fclose(file);
    return done;
}

static InternalThreads list_threads(void)
{
    InternalThreads threads = {0};
    DIR *tasks = opendir(TASKS);
    if (!tasks)
        return threads;
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        InternalThread thread = {.kernel_id = (pid_t)strtol(entry->d_name, NULL, 10)};
        if (read_name(&thread) && (text_after(thread.name, "weft-") || text_after(thread.name, "Weft ")))
            VECTOR_PUSH(&threads, thread);
    }
    closedir(tasks);
    return threads;
}

jint management_internal_thread_count(void)
{
    InternalThreads threads = list_threads();
    free(threads.items);
    return (jint)threads.count;
}

/* Java keeps them by name, so each is named with its id. */
jint management_internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times)
{
    InternalThreads threads = list_threads();
    JNI_ENTER(env);
    jint count = 0;
    for (; count < (jint)threads.count && count < array_length(jni_ref(t, names)); count++) {
        const InternalThread *thread = &threads.items[count];
        AUTO_FREE char *text = xasprintf("%s#%d", thread->name, thread->kernel_id);
        Ref name = string_from_utf8(t, text);
        if (!name)
            break;
        array_set_ref(t, jni_ref(t, names), count, name);
        ((int64_t *)array_data(jni_ref(t, times)))[count] = thread_cpu_time(thread->kernel_id, true);
    }
    free(threads.items);
    return count;
}
