#include "vm/tools/profiler.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "vm/inspect/sampler.h"
#include "vm/process/clock.h"
#include "vm/tools/flame_graph.h"
#include "vm/tools/profile.h"

#define INTERVAL_NANOS 4000000
/* Bounds the cost of a sample. */
#define MAX_DEPTH 1024

static struct {
    char *path;
    ProfileFrame too_deep, frameless, unsampled; /* Labels. */
    int64_t start_nanos;                         /* Of the process's CPU clock. */

    pthread_mutex_t lock; /* Guards the rest. Nobody polls while holding it. */
    FILE *file;           /* Null once written. */
    Profile profile;
    SampledStack stack;
    ProfileFrame frames[MAX_DEPTH + 1];
} profiler = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Fills `frames`, innermost first, and returns their number. */
static unsigned capture_locked(const Thread *thread)
{
    unsigned depth = 0;
    sampler_walk(thread, MAX_DEPTH, &profiler.stack);
    VECTOR_EACH (frame, &profiler.stack.frames)
        profiler.frames[depth++] = (ProfileFrame){.holder = frame->method->holder->name,
                                                  .name = frame->method->name,
                                                  .is_native = frame->method->access & ACC_NATIVE,
                                                  .is_inlined = frame->is_inlined};
    if (profiler.stack.is_cut)
        profiler.frames[depth++] = profiler.too_deep;
    if (depth == 0)
        profiler.frames[depth++] = profiler.frameless;
    return depth;
}

static void take_sample(const Thread *thread, int64_t nanos)
{
    pthread_mutex_lock(&profiler.lock);
    if (profiler.file)
        profile_add(&profiler.profile, profiler.frames, capture_locked(thread), nanos);
    pthread_mutex_unlock(&profiler.lock);
}

static bool wants_flame_graph(void)
{
    const char *suffix = strrchr(profiler.path, '.');
    return suffix && strcasecmp(suffix, ".html") == 0;
}

static void write_profile(void)
{
    pthread_mutex_lock(&profiler.lock);
    FILE *file = profiler.file;
    profiler.file = NULL;
    if (file) {
        Profile *profile = &profiler.profile;
        int64_t rest_nanos =
            clock_read_nanos(CLOCK_PROCESS_CPUTIME_ID) - profiler.start_nanos - profile->total_nanos;
        if (rest_nanos > 0)
            profile_add(profile, &profiler.unsampled, 1, rest_nanos);
        if (wants_flame_graph())
            flame_graph_write(profile, options_property("sun.java.command") ?: "", file);
        else
            profile_write_collapsed(profile, file);
        bool failed = ferror(file);
        if (fclose(file) != 0 || failed)
            fprintf(stderr, "Cannot write the profile to %s: %s\n", profiler.path, strerror(errno));
    }
    pthread_mutex_unlock(&profiler.lock);
}

void profiler_finish(Thread *t)
{
    if (!profiler.path)
        return;
    sampler_catch_up(t);
    write_profile();
}

const char *profiler_init(void)
{
    if (!options.profile_path)
        return NULL;
    char *path = log_expand_file_name(options.profile_path);
    /* Appending keeps what the program itself has printed, if the file is its standard output. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    profiler.file = descriptor < 0 ? NULL : fdopen(descriptor, "a");
    if (!profiler.file)
        return xasprintf("Cannot write the profile to %s: %s", path, strerror(errno));
    profiler.path = path;
    profiler.too_deep.name = SYMBOL("[deeper frames]");
    profiler.frameless.name = SYMBOL("[no Java frame]");
    profiler.unsampled.name = SYMBOL("[collector and other threads]");
    profiler.start_nanos = clock_read_nanos(CLOCK_PROCESS_CPUTIME_ID);
    sampler_start(SAMPLER_FOR_PROFILE, take_sample, INTERVAL_NANOS);
    /* For the ends that do not pass profiler_finish, such as `exit` in a native library. */
    return atexit(write_profile) == 0 ? NULL : "Cannot arrange to write the profile at exit";
}
