/* JVMTI: the frames of threads. Hidden methods are among them. */
#include <stdlib.h>
#include <string.h>

#include "runtime/threads/thread_list.h"
#include "vm/jvmti/subject.h"
#include "vm/redefine/redefine.h"

jmethodID jvmti_frame_method(Thread *t, Method *method)
{
    return (jmethodID)redefine_method_for_agents(t, method);
}

static jvmtiFrameInfo describe_frame(Thread *t, const Subject *subject, const StackWalk *walk)
{
    return (jvmtiFrameInfo){jvmti_frame_method(t, walk->method), frame_location(subject->host, walk)};
}

JVMTI_FUNCTION(GetFrameCount, jthread thread, jint *count)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(count, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    *count = (jint)subject_frame_count(&subject);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetFrameLocation, jthread thread, jint depth, jmethodID *method, jlocation *location)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(method && location, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    StackWalk walk;
    JVMTI_CHECK(subject_find_frame(&subject, depth, &walk));
    jvmtiFrameInfo frame = describe_frame(t, &subject, &walk);
    *method = frame.method;
    *location = frame.location;
    return JVMTI_ERROR_NONE;
}

/* A negative `start` counts from the bottom. */
JVMTI_FUNCTION(GetStackTrace, jthread thread, jint start, jint most, jvmtiFrameInfo *frames, jint *count)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(most >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(frames && count, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    StackWalk walk;
    jint depth = start < 0 ? (jint)subject_frame_count(&subject) + start : start;
    bool has_frame = subject_find_frame(&subject, depth, &walk) == JVMTI_ERROR_NONE;
    JVMTI_REQUIRE(has_frame || start == 0, ILLEGAL_ARGUMENT);
    for (*count = 0; has_frame && *count < most; has_frame = stack_walk_next(&walk))
        frames[(*count)++] = describe_frame(t, &subject, &walk);
    return JVMTI_ERROR_NONE;
}

/* The frames follow the records, in one block. A thread that is not alive has none. With the world stopped.
 */
static jvmtiStackInfo *describe_stacks(Thread *t, jint count, const jthread *threads, jint most)
{
    AUTO_FREE jvmtiStackInfo *stacks = xcalloc((size_t)count + 1, sizeof *stacks);
    VECTOR(jvmtiFrameInfo) frames = {0};
    for (jint i = 0; i < count; i++) {
        Subject subject = {0};
        stacks[i] = (jvmtiStackInfo){threads[i]};
        if (subject_find(t, threads[i], &subject) != JVMTI_ERROR_NONE) {
            stacks[i].state = thread_object_has_started(subject.object) ? JVMTI_THREAD_STATE_TERMINATED : 0;
            continue;
        }
        stacks[i].state = subject_state(&subject);
        for (StackWalk walk = subject_walk(&subject); stacks[i].frame_count < most && stack_walk_next(&walk);
             stacks[i].frame_count++)
            VECTOR_PUSH(&frames, describe_frame(t, &subject, &walk));
    }
    jvmtiStackInfo *result =
        jvmti_result_new((size_t)count * sizeof *result + frames.count * sizeof(jvmtiFrameInfo));
    jvmtiFrameInfo *next = (jvmtiFrameInfo *)(result + count);
    if (frames.count)
        memcpy(next, frames.items, frames.count * sizeof *next);
    for (jint i = 0; i < count; next += stacks[i++].frame_count) {
        result[i] = stacks[i];
        result[i].frame_buffer = next;
    }
    free(frames.items);
    return result;
}

JVMTI_FUNCTION(GetAllStackTraces, jint most, jvmtiStackInfo **stacks, jint *count)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(most >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(stacks && count, NULL_POINTER);
    threads_stop(t);
    AUTO_FREE Handle *threads = thread_list_objects(t, count);
    *stacks = describe_stacks(t, *count, (const jthread *)threads, most);
    gc_world_resume(&t->mutator);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadListStackTraces, jint count, const jthread *threads, jint most,
               jvmtiStackInfo **stacks)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(count >= 0 && most >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(threads && stacks, NULL_POINTER);
    for (jint i = 0; i < count; i++)
        JVMTI_REQUIRE(threads[i] && subject_object(t, threads[i]), INVALID_THREAD);
    threads_stop(t);
    *stacks = describe_stacks(t, count, threads, most);
    gc_world_resume(&t->mutator);
    return JVMTI_ERROR_NONE;
}
