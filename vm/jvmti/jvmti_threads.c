/* JVMTI: threads and their groups. */
#include <stdlib.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_list.h"
#include "runtime/threads/thread_view.h"
#include "runtime/threads/virtual_monitor.h"
#include "vm/jvmti/subject.h"

#define THREAD "java/lang/Thread"
#define GROUP "java/lang/ThreadGroup"

JVMTI_FUNCTION(GetCurrentThread, jthread *thread)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(thread, NULL_POINTER);
    *thread = jni_local(t, thread_current_object(t));
    return JVMTI_ERROR_NONE;
}

/* Null once it has ended. */
static Ref group_of(Ref thread)
{
    if (thread_object_is_virtual(thread)) {
        const Class *constants = KNOWN_LOADED_CLASS(THREAD "$Constants");
        return constants && virtual_thread_is_alive(thread)
                   ? object_get_ref(constants->mirror, KNOWN_OFFSET(THREAD "$Constants", "VTHREAD_GROUP"))
                   : REF_NULL;
    }
    const int32_t *status = release_thread_field(thread, THREAD_FIELD_STATUS);
    return status && *status != STATUS_TERMINATED ? gc_load(release_thread_field(thread, THREAD_FIELD_GROUP))
                                                  : REF_NULL;
}

/* The live platform threads: those of the group, or all if that is null. */
static void list_threads(Thread *t, Ref group, jint *count, jthread **threads)
{
    int32_t live;
    AUTO_FREE Handle *objects = thread_list_objects(t, &live);
    *threads = jvmti_result_new((size_t)live * sizeof(jthread));
    *count = 0;
    for (int32_t i = 0; i < live; i++)
        if (!group || group_of(*objects[i]) == group)
            (*threads)[(*count)++] = (jthread)objects[i];
}

JVMTI_FUNCTION(GetAllThreads, jint *count, jthread **threads)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(count && threads, NULL_POINTER);
    list_threads(t, REF_NULL, count, threads);
    return JVMTI_ERROR_NONE;
}

static char *result_name(Ref string)
{
    AUTO_FREE char *name = string ? string_to_utf8(string) : NULL;
    return jvmti_result_text(name ?: "");
}

JVMTI_FUNCTION(GetThreadInfo, jthread thread, jvmtiThreadInfo *info)
{
    JVMTI_ENTER();
    Ref object = subject_object(t, thread);
    JVMTI_REQUIRE(object, INVALID_THREAD);
    JVMTI_REQUIRE(info, NULL_POINTER);
    const int32_t *priority = release_thread_field(object, THREAD_FIELD_PRIORITY);
    *info = (jvmtiThreadInfo){
        .name = result_name(object_get_ref(object, KNOWN_OFFSET(THREAD, "name"))),
        .priority = priority ? *priority : JVMTI_THREAD_NORM_PRIORITY,
        .is_daemon = !priority || THREAD_FIELD(bool, object, DAEMON),
        .thread_group = jni_local(t, group_of(object)),
        .context_class_loader =
            jni_local(t, object_get_ref(object, KNOWN_OFFSET(THREAD, "contextClassLoader"))),
    };
    return JVMTI_ERROR_NONE;
}

static jvmtiError read_live_state(Thread *t, jthread thread, jint *state)
{
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    *state = subject_state(&subject);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadState, jthread thread, jint *state)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(subject_object(t, thread), INVALID_THREAD);
    JVMTI_REQUIRE(state, NULL_POINTER);
    /* Asked first, since it may start meanwhile. */
    *state = thread_object_has_started(subject_object(t, thread)) ? JVMTI_THREAD_STATE_TERMINATED : 0;
    jvmtiError error = read_live_state(t, thread, state);
    return error == JVMTI_ERROR_THREAD_NOT_ALIVE ? JVMTI_ERROR_NONE : error;
}

static jvmtiError check_alive(Thread *t, jthread thread)
{
    JVMTI_REQUIRE(thread, INVALID_THREAD);
    return read_live_state(t, thread, &(jint){0});
}

JVMTI_FUNCTION(InterruptThread, jthread thread)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_signal_thread);
    JVMTI_CHECK(check_alive(t, thread));
    Ref object = jni_ref(t, thread);
    if (!thread_object_is_virtual(object)) {
        OBJECT_FIELD(_Atomic bool, object, KNOWN_OFFSET(THREAD, "interrupted")) = true;
        thread_interrupt(t, object);
        return JVMTI_ERROR_NONE;
    }
    Method *interrupt = class_declared_method(object_class(object), SYMBOL("interrupt"), SYMBOL("()V"));
    return jvmti_invoke(t, interrupt, &(Value){.ref = object}, NULL);
}

/* The request goes to its carrier, so it must stand where it will throw before it can leave that. */
static jvmtiError stop_virtual(Thread *t, jthread thread, Handle exception)
{
    HOLD_SUBJECT(subject, thread, HOLD_TO_CHANGE);
    JVMTI_CHECK(subject_check_still(t, &subject));
    Thread *carrier = subject.host;
    JVMTI_REQUIRE(subject_is_on_top(&subject), OPAQUE_FRAME);
    JVMTI_REQUIRE(carrier == t || thread_is_halted(carrier), OPAQUE_FRAME);
    thread_request_stop(t, carrier, *exception);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(StopThread, jthread thread, jobject exception)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_signal_thread);
    JVMTI_CHECK(check_alive(t, thread));
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, jni_ref(t, thread)), thrown = handle_new(t, jni_ref(t, exception));
    JVMTI_REQUIRE(object_is_of_loaded(*thrown, KNOWN_LOADED_CLASS("java/lang/Throwable")), INVALID_OBJECT);
    if (thread_object_is_virtual(*object))
        return stop_virtual(t, thread, thrown);
    thread_stop(t, object, thrown);
    return JVMTI_ERROR_NONE;
}

static void run_agent_function(Thread *t)
{
    Watch watch = *watch_find(t->object);
    CALLING_AGENT(t);
    watch.agent_function(watch.agent_env, jni_env(t), (void *)watch.agent_argument);
}

JVMTI_FUNCTION(RunAgentThread, jthread thread, jvmtiStartFunction function, const void *argument,
               jint priority)
{
    JVMTI_ENTER();
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, thread ? subject_object(t, thread) : REF_NULL);
    JVMTI_REQUIRE(*object, INVALID_THREAD);
    if (thread_object_is_virtual(*object))
        return ERROR_UNSUPPORTED_OPERATION;
    JVMTI_REQUIRE(!thread_object_has_started(*object), INVALID_THREAD);
    JVMTI_REQUIRE(function, NULL_POINTER);
    JVMTI_REQUIRE(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY,
                  INVALID_PRIORITY);
    THREAD_FIELD(int32_t, *object, PRIORITY) = priority;
    THREAD_FIELD(bool, *object, DAEMON) = true;
    Watch *watch = watch_of(*object);
    watch->agent_function = function;
    watch->agent_env = env;
    watch->agent_argument = argument;
    if (thread_start_running(t, object, run_agent_function))
        return JVMTI_ERROR_NONE;
    exception_take(t);
    return JVMTI_ERROR_OUT_OF_MEMORY;
}

JVMTI_FUNCTION(GetThreadCpuTime, jthread thread, jlong *nanos)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_thread_cpu_time);
    JVMTI_REQUIRE(nanos, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    if (subject.continuation)
        return ERROR_UNSUPPORTED_OPERATION;
    *nanos = thread_cpu_time(thread_view(subject.host).kernel_id, true);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetCurrentThreadCpuTime, jlong *nanos)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_current_thread_cpu_time);
    JVMTI_REQUIRE(nanos, NULL_POINTER);
    if (t->virtual_thread)
        return ERROR_UNSUPPORTED_OPERATION;
    *nanos = thread_cpu_time(t->life->kernel_id, true);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetTopThreadGroups, jint *count, jthreadGroup **groups)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(count && groups, NULL_POINTER);
    *count = 1;
    *groups = jvmti_result_new(sizeof(jthreadGroup));
    **groups = jni_local(t, thread_system_group());
    return JVMTI_ERROR_NONE;
}

static bool is_group(Thread *t, jthreadGroup group)
{
    return object_is_of_loaded(jni_ref(t, group), KNOWN_LOADED_CLASS(GROUP));
}

JVMTI_FUNCTION(GetThreadGroupInfo, jthreadGroup group, jvmtiThreadGroupInfo *info)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(is_group(t, group), INVALID_THREAD_GROUP);
    JVMTI_REQUIRE(info, NULL_POINTER);
    Ref object = jni_ref(t, group);
    *info = (jvmtiThreadGroupInfo){
        .parent = jni_local(t, object_get_ref(object, KNOWN_OFFSET(GROUP, "parent"))),
        .name = result_name(object_get_ref(object, KNOWN_OFFSET(GROUP, "name"))),
        .max_priority = OBJECT_FIELD(int32_t, object, KNOWN_OFFSET(GROUP, "maxPriority")),
        .is_daemon = OBJECT_FIELD(bool, object, KNOWN_OFFSET(GROUP, "daemon")),
    };
    return JVMTI_ERROR_NONE;
}

/* Adds the groups in an array of them, or of weak references to them. It may be null, and so may any element.
 */
static void add_groups(Thread *t, Ref array, jint *count, jthreadGroup *groups)
{
    for (int32_t i = 0; array && i < array_length(array); i++) {
        Ref group = array_get_ref(array, i);
        if (group && !object_is_of_loaded(group, KNOWN_LOADED_CLASS(GROUP)))
            group = gc_load_weak(&t->mutator,
                                 object_at(group, KNOWN_OFFSET("java/lang/ref/Reference", "referent")));
        if (group)
            groups[(*count)++] = jni_local(t, group);
    }
}

/* The group's lock is not taken, since a suspended thread may have it. */
JVMTI_FUNCTION(GetThreadGroupChildren, jthreadGroup group, jint *thread_count, jthread **threads,
               jint *group_count, jthreadGroup **groups)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(is_group(t, group), INVALID_THREAD_GROUP);
    JVMTI_REQUIRE(thread_count && threads && group_count && groups, NULL_POINTER);
    Ref object = jni_ref(t, group);
    list_threads(t, object, thread_count, threads);
    Ref strong = object_get_ref(object, KNOWN_OFFSET(GROUP, "groups"));
    Ref weak = release_has(FEATURE_GROUP_LISTS_THREADS)
                   ? REF_NULL
                   : object_get_ref(object, KNOWN_OFFSET(GROUP, "weaks"));
    size_t room = (size_t)(strong ? array_length(strong) : 0) + (size_t)(weak ? array_length(weak) : 0);
    *groups = jvmti_result_new(room * sizeof(jthreadGroup));
    *group_count = 0;
    add_groups(t, strong, group_count, *groups);
    add_groups(t, weak, group_count, *groups);
    return JVMTI_ERROR_NONE;
}
