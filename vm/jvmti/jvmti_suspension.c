/* JVMTI: suspending and resuming threads. A thread in native code runs on, and pauses when that returns or
 * takes a raw monitor. */
#include <unistd.h>

#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_list.h"
#include "vm/jvmti/subject.h"

#define NAP_MICROS 100

typedef struct {
    const Thread *caller;
    bool found;
} Stragglers;

static void note_straggler(Thread *other, void *context)
{
    Stragglers *stragglers = context;
    stragglers->found |=
        other != stragglers->caller && thread_is_suspended(other) && gc_is_held(&other->mutator);
}

/* Resumes the world. Returns once each suspended thread has paused or is in native code, and the caller is
 * not one of them. */
static void await_pauses(Thread *t)
{
    for (;;) {
        Stragglers stragglers = {t};
        threads_visit_stopped(note_straggler, &stragglers);
        gc_world_resume(&t->mutator);
        if (!stragglers.found)
            break;
        thread_enter_native(t);
        usleep(NAP_MICROS);
        thread_leave_native(t);
        threads_stop(t);
    }
    thread_pause(t);
}

static jvmtiError change_stopped(Thread *t, jthread thread, bool suspended)
{
    Subject subject = {0};
    JVMTI_CHECK(subject_find(t, thread, &subject) ?: subject_check_watchable(&subject));
    if (watch_is_suspended(subject.object) == suspended)
        return suspended ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    subject_watch(&subject)->suspension = suspended ? SUSPENSION_ON : SUSPENSION_OFF;
    subject_refresh(&subject);
    return JVMTI_ERROR_NONE;
}

static void finish_change(Thread *t, bool suspended)
{
    if (suspended)
        await_pauses(t);
    else
        gc_world_resume(&t->mutator);
}

static jvmtiError change(jvmtiEnv *env, jint count, const jthread *threads, jvmtiError *results,
                         bool suspended)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_suspend);
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(threads && results, NULL_POINTER);
    threads_stop(t);
    for (jint i = 0; i < count; i++)
        results[i] = change_stopped(t, threads[i], suspended);
    finish_change(t, suspended);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SuspendThread, jthread thread)
{
    jvmtiError result;
    return change(env, 1, &thread, &result, true) ?: result;
}

JVMTI_FUNCTION(ResumeThread, jthread thread)
{
    jvmtiError result;
    return change(env, 1, &thread, &result, false) ?: result;
}

JVMTI_FUNCTION(SuspendThreadList, jint count, const jthread *threads, jvmtiError *results)
{
    return change(env, count, threads, results, true);
}

JVMTI_FUNCTION(ResumeThreadList, jint count, const jthread *threads, jvmtiError *results)
{
    return change(env, count, threads, results, false);
}

static jvmtiError change_virtual(jvmtiEnv *env, jint except_count, const jthread *except_list, bool suspended)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_suspend);
    JVMTI_REQUIRE(environment_knows_virtual_threads(environment_of(env)), MUST_POSSESS_CAPABILITY);
    JVMTI_REQUIRE(except_count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(except_list || !except_count, NULL_POINTER);
    for (jint i = 0; i < except_count; i++) {
        Ref object = except_list[i] ? subject_object(t, except_list[i]) : REF_NULL;
        JVMTI_REQUIRE(object && thread_object_is_virtual(object), INVALID_THREAD);
    }
    AUTO_FREE bool *before = xcalloc((size_t)except_count + 1, sizeof *before);
    threads_stop(t);
    for (jint i = 0; i < except_count; i++)
        before[i] = watch_is_suspended(jni_ref(t, except_list[i]));
    watches_suspend_virtual(suspended);
    for (jint i = 0; i < except_count; i++)
        change_stopped(t, except_list[i], before[i]);
    watches_refresh_all();
    finish_change(t, suspended);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SuspendAllVirtualThreads, jint except_count, const jthread *except_list)
{
    return change_virtual(env, except_count, except_list, true);
}

JVMTI_FUNCTION(ResumeAllVirtualThreads, jint except_count, const jthread *except_list)
{
    return change_virtual(env, except_count, except_list, false);
}
