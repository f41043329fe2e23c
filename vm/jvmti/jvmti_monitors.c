/* JVMTI: the locks of objects, and their events. */
#include <stdlib.h>

#include "runtime/objects/release.h"
#include "runtime/threads/thread_view.h"
#include "runtime/upcalls.h"
#include "vm/inspect/thread_snapshot.h"
#include "vm/jdk/continuation/continuation.h"
#include "vm/jvmti/subject.h"

/* These are read inside a handle scope, and made local references after it. Nothing collects in between. */
typedef struct {
    Ref object;
    jint depth;
} OwnedLock;

typedef VECTOR(OwnedLock) OwnedLocks;

/* Each object once, newest first. The caller frees the items. */
static jvmtiError find_owned(Thread *t, jthread thread, OwnedLocks *locks)
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, subject_object(t, thread));
    JVMTI_REQUIRE(*object, INVALID_THREAD);
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_with_hidden(t, object, true);
    JVMTI_REQUIRE(snapshot.count, THREAD_NOT_ALIVE);
    for (uint32_t i = snapshot.items->monitors.count; i-- > 0;) {
        HeldLock held = snapshot.items->monitors.items[i];
        bool is_listed = false;
        VECTOR_EACH (lock, locks)
            is_listed |= lock->object == *held.object;
        if (!is_listed)
            VECTOR_PUSH(locks, (OwnedLock){*held.object, held.depth});
    }
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetOwnedMonitorInfo, jthread thread, jint *count, jobject **monitors)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_owned_monitor_info);
    JVMTI_REQUIRE(count && monitors, NULL_POINTER);
    OwnedLocks locks = {0};
    JVMTI_CHECK(find_owned(t, thread, &locks));
    *count = (jint)locks.count;
    *monitors = jvmti_result_new(locks.count * sizeof(jobject));
    for (uint32_t i = 0; i < locks.count; i++)
        (*monitors)[i] = jni_local(t, locks.items[i].object);
    free(locks.items);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetOwnedMonitorStackDepthInfo, jthread thread, jint *count,
               jvmtiMonitorStackDepthInfo **monitors)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_owned_monitor_stack_depth_info);
    JVMTI_REQUIRE(count && monitors, NULL_POINTER);
    OwnedLocks locks = {0};
    JVMTI_CHECK(find_owned(t, thread, &locks));
    *count = (jint)locks.count;
    *monitors = jvmti_result_new(locks.count * sizeof **monitors);
    for (uint32_t i = 0; i < locks.count; i++)
        (*monitors)[i] =
            (jvmtiMonitorStackDepthInfo){jni_local(t, locks.items[i].object), locks.items[i].depth};
    free(locks.items);
    return JVMTI_ERROR_NONE;
}

/* From JDK 23 on, a thread in Object.wait does not count as contending until it is notified. */
static bool counts_as_contending(Activity activity)
{
    return activity == ACTIVITY_BLOCKED || release.number < 23;
}

JVMTI_FUNCTION(GetCurrentContendedMonitor, jthread thread, jobject *monitor)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_current_contended_monitor);
    JVMTI_REQUIRE(monitor, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    *monitor = NULL;
    if (subject_is_on_top(&subject) && counts_as_contending(thread_view(subject.host).activity))
        *monitor = jni_local(t, thread_awaited_monitor(subject.host));
    else if (subject.continuation && counts_as_contending(virtual_thread_view(subject.object).activity))
        *monitor = jni_local(t, continuation_awaited_monitor(subject.continuation));
    return JVMTI_ERROR_NONE;
}

typedef struct {
    Ref owner;
    jint entry_count;
    VECTOR(Ref) entering, waiting;
} Usage;

static Usage find_usage(Thread *t, jobject object)
{
    HANDLE_SCOPE(t);
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_take(t, (SnapshotRequest){0});
    Ref monitor = jni_ref(t, object);
    Usage usage = {0};
    VECTOR_EACH (sample, &snapshot) {
        VECTOR_EACH (lock, &sample->monitors)
            if (*lock->object == monitor) {
                usage.owner = *sample->object;
                usage.entry_count++;
            }
        if (*sample->awaited != monitor || sample->view.activity == ACTIVITY_PARKED)
            continue;
        if (counts_as_contending(sample->view.activity))
            VECTOR_PUSH(&usage.entering, *sample->object);
        if (sample->view.activity == ACTIVITY_WAITING)
            VECTOR_PUSH(&usage.waiting, *sample->object);
    }
    return usage;
}

/* Frees `threads`. */
static jthread *result_threads(Thread *t, Ref *threads, uint32_t count)
{
    jthread *result = jvmti_result_new(count * sizeof(jthread));
    for (uint32_t i = 0; i < count; i++)
        result[i] = jni_local(t, threads[i]);
    free(threads);
    return result;
}

/* As the specification has it, virtual threads are left out. */
JVMTI_FUNCTION(GetObjectMonitorUsage, jobject object, jvmtiMonitorUsage *info)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_monitor_info);
    JVMTI_REQUIRE(jni_ref(t, object), INVALID_OBJECT);
    JVMTI_REQUIRE(info, NULL_POINTER);
    Usage usage = find_usage(t, object);
    *info = (jvmtiMonitorUsage){
        .owner = jni_local(t, usage.owner),
        .entry_count = usage.entry_count,
        .waiter_count = (jint)usage.entering.count,
        .waiters = result_threads(t, usage.entering.items, usage.entering.count),
        .notify_waiter_count = (jint)usage.waiting.count,
        .notify_waiters = result_threads(t, usage.waiting.items, usage.waiting.count),
    };
    return JVMTI_ERROR_NONE;
}

void agents_monitor_event(Thread *t, MonitorEvent kind, Handle handle, int64_t detail)
{
    static const jvmtiEvent events[] = {
        [MONITOR_CONTENDED] = JVMTI_EVENT_MONITOR_CONTENDED_ENTER,
        [MONITOR_ENTERED] = JVMTI_EVENT_MONITOR_CONTENDED_ENTERED,
        [MONITOR_WAITING] = JVMTI_EVENT_MONITOR_WAIT,
        [MONITOR_WAITED] = JVMTI_EVENT_MONITOR_WAITED,
    };
    jvmtiEvent event = events[kind];
    if (!event_is_wanted(t, event))
        return;
    HANDLE_SCOPE(t);
    jobject monitor = event_lend(t, *handle);
    FOR_EACH_ENVIRONMENT (environment) {
        if (kind == MONITOR_WAITING)
            POST_EVENT_TO(environment, t, event, MonitorWait, monitor, detail);
        else if (kind == MONITOR_WAITED)
            POST_EVENT_TO(environment, t, event, MonitorWaited, monitor, detail != 0);
        else
            POST_EVENT_TO(environment, t, event, MonitorContendedEnter, monitor);
    }
}
