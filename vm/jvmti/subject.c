#include "vm/jvmti/subject.h"

#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_index.h"
#include "runtime/threads/thread_list.h"
#include "runtime/threads/thread_view.h"
#include "runtime/threads/virtual_monitor.h"
#include "vm/code/passes.h"

#define THREAD "java/lang/Thread"

Ref subject_object(Thread *t, jthread thread)
{
    Ref object = thread ? jni_ref(t, thread) : thread_current_object(t);
    return object_is_of_loaded(object, KNOWN_LOADED_CLASS(THREAD)) ? object : REF_NULL;
}

bool thread_object_has_started(Ref thread)
{
    const int32_t *status = thread_object_is_virtual(thread)
                                ? object_at(thread, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "state"))
                                : release_thread_field(thread, THREAD_FIELD_STATUS);
    return status && *status != STATUS_NEW;
}

/* Thread.carrierThread is set before the carrier's current thread is, and cleared after it. */
static Thread *find_carrier(Ref object)
{
    Ref carrier = object_get_ref(object, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "carrierThread"));
    return carrier ? thread_find_stopped(thread_id_of(carrier)) : NULL;
}

jvmtiError subject_find(Thread *t, jthread thread, Subject *subject)
{
    Ref object = subject->object = subject_object(t, thread);
    JVMTI_REQUIRE(object, INVALID_THREAD);
    bool is_virtual = thread_object_is_virtual(object);
    subject->continuation =
        is_virtual ? object_get_ref(object, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "cont")) : REF_NULL;
    subject->host = object == thread_current_object(t) ? t
                    : is_virtual                       ? find_carrier(object)
                                                       : thread_find_stopped(thread_id_of(object));
    JVMTI_REQUIRE(subject->host || (is_virtual && virtual_thread_is_alive(object)), THREAD_NOT_ALIVE);
    return JVMTI_ERROR_NONE;
}

jvmtiError subject_hold(Thread *t, jthread thread, Hold hold, Subject *subject)
{
    Ref object = subject_object(t, thread);
    JVMTI_REQUIRE(object, INVALID_THREAD);
    bool is_caller = object == thread_current_object(t);
    if (hold == HOLD_TO_READ && is_caller)
        return subject_find(t, thread, subject);
    subject->holder = t;
    /* Any carrier may take up a virtual thread at any time. */
    if (hold == HOLD_EVERYONE || (thread_object_is_virtual(object) && !is_caller))
        threads_stop(t);
    else if (!thread_hold(t, thread_id_of(is_caller ? t->object : object)) && !is_caller)
        return JVMTI_ERROR_THREAD_NOT_ALIVE;
    return subject_find(t, thread, subject);
}

void subject_release(Subject *subject)
{
    if (subject->holder)
        gc_world_resume(&subject->holder->mutator);
    subject->holder = NULL;
}

jvmtiError subject_check_watchable(const Subject *subject)
{
    return subject->continuation && !passes.debuggable ? ERROR_UNSUPPORTED_OPERATION : JVMTI_ERROR_NONE;
}

jvmtiError subject_check_still(const Thread *t, const Subject *subject)
{
    JVMTI_REQUIRE(subject->object == thread_current_object(t) || watch_is_suspended(subject->object),
                  THREAD_NOT_SUSPENDED);
    return JVMTI_ERROR_NONE;
}

void subject_refresh(const Subject *subject)
{
    if (subject->host)
        watch_refresh(subject->host);
}

bool subject_is_on_top(const Subject *subject)
{
    return subject->host && !thread_virtual_mount(subject->host) == !subject->continuation;
}

StackWalk subject_walk(Subject *subject)
{
    return subject_is_on_top(subject) ? stack_walk_begin(subject->host)
           : subject->continuation    ? stack_walk_begin_frozen(&subject->continuation)
                                      : stack_walk_begin_carrier(subject->host);
}

uint32_t subject_frame_count(Subject *subject)
{
    uint32_t count = 0;
    for (StackWalk walk = subject_walk(subject); stack_walk_next(&walk);)
        count++;
    return count;
}

jvmtiError subject_find_frame(Subject *subject, jint depth, StackWalk *walk)
{
    JVMTI_REQUIRE(depth >= 0, ILLEGAL_ARGUMENT);
    *walk = subject_walk(subject);
    do
        JVMTI_REQUIRE(stack_walk_next(walk), NO_MORE_FRAMES);
    while (depth-- > 0);
    return JVMTI_ERROR_NONE;
}

bool thread_is_halted(const Thread *thread)
{
    return thread->halt && thread->halt->fp == thread->java_stack.fp;
}

jlocation frame_location(const Thread *host, const StackWalk *walk)
{
    if (walk->method->access & ACC_NATIVE)
        return -1;
    for (const Halt *halt = host ? host->halt : NULL; halt && !walk->scope; halt = halt->outer)
        if (halt->fp == walk->slots)
            return halt->bci;
    return walk->bci;
}

/* The values of Thread.threadStatus are sets of JVMTI's bits. */
jint subject_state(const Subject *subject)
{
    bool is_on_top = subject_is_on_top(subject);
    jint state = is_on_top               ? thread_view(subject->host).status
                 : subject->continuation ? virtual_thread_view(subject->object).status
                                         : STATUS_WAITING;
    if (is_on_top && state == STATUS_RUNNABLE && subject->host != thread_current()) {
        StackWalk walk = stack_walk_begin(subject->host);
        if (stack_walk_next(&walk) && walk.method->access & ACC_NATIVE)
            state |= JVMTI_THREAD_STATE_IN_NATIVE;
    }
    if (watch_is_suspended(subject->object) || (is_on_top && thread_is_suspended(subject->host)))
        state |= JVMTI_THREAD_STATE_SUSPENDED;
    if (OBJECT_FIELD(bool, subject->object, KNOWN_OFFSET(THREAD, "interrupted")))
        state |= JVMTI_THREAD_STATE_INTERRUPTED;
    return state;
}
