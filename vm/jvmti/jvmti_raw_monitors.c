/* JVMTI's raw monitors: re-entrant locks with a condition, for any thread. Thread.interrupt does not end a
 * wait on one. */
#include <stdlib.h>
#include <time.h>

#include "runtime/threads/thread_control.h"
#include "vm/jvmti/environment.h"
#include "vm/process/clock.h"

struct _jrawMonitorID {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    _Atomic pthread_t owner; /* 0 for none. */
    unsigned entries;        /* The owner's. */
};

static bool is_owned(jrawMonitorID monitor)
{
    return pthread_equal(monitor->owner, pthread_self());
}

static jvmtiError check_owned(jrawMonitorID monitor)
{
    JVMTI_REQUIRE(monitor, INVALID_MONITOR);
    return is_owned(monitor) ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_MONITOR_OWNER;
}

/* Call with the mutex just locked. A suspended thread goes no further, and keeps nobody out meanwhile. */
static void take(jrawMonitorID monitor, unsigned entries)
{
    for (Thread *t = thread_current(); t && thread_is_suspended(t) && !gc_is_running(&t->mutator);) {
        pthread_mutex_unlock(&monitor->mutex);
        thread_leave_native(t);
        thread_pause(t);
        thread_enter_native(t);
        pthread_mutex_lock(&monitor->mutex);
    }
    monitor->owner = pthread_self();
    monitor->entries = entries;
}

JVMTI_FUNCTION(CreateRawMonitor, const char *name, jrawMonitorID *monitor)
{
    JVMTI_REQUIRE(name && monitor, NULL_POINTER);
    *monitor = xmalloc(sizeof **monitor);
    **monitor = (struct _jrawMonitorID){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(DestroyRawMonitor, jrawMonitorID monitor)
{
    JVMTI_REQUIRE(monitor, INVALID_MONITOR);
    JVMTI_REQUIRE(is_owned(monitor) || pthread_mutex_trylock(&monitor->mutex) == 0, NOT_MONITOR_OWNER);
    pthread_mutex_unlock(&monitor->mutex);
    free(monitor);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RawMonitorEnter, jrawMonitorID monitor)
{
    JVMTI_REQUIRE(monitor, INVALID_MONITOR);
    if (!is_owned(monitor)) {
        pthread_mutex_lock(&monitor->mutex);
        take(monitor, 0);
    }
    monitor->entries++;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RawMonitorExit, jrawMonitorID monitor)
{
    jvmtiError error = check_owned(monitor);
    if (!error && --monitor->entries == 0) {
        monitor->owner = 0;
        pthread_mutex_unlock(&monitor->mutex);
    }
    return error;
}

static void wait_for(jrawMonitorID monitor, jlong millis)
{
    if (millis <= 0) {
        pthread_cond_wait(&monitor->condition, &monitor->mutex);
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    long nanos = deadline.tv_nsec + millis % 1000 * NANOS_PER_MILLI;
    deadline = (struct timespec){deadline.tv_sec + millis / 1000 + nanos / NANOS_PER_SECOND,
                                 nanos % NANOS_PER_SECOND};
    pthread_cond_clockwait(&monitor->condition, &monitor->mutex, CLOCK_MONOTONIC, &deadline);
}

JVMTI_FUNCTION(RawMonitorWait, jrawMonitorID monitor, jlong millis)
{
    jvmtiError error = check_owned(monitor);
    if (error)
        return error;
    unsigned entries = monitor->entries;
    monitor->owner = 0;
    wait_for(monitor, millis);
    take(monitor, entries);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RawMonitorNotify, jrawMonitorID monitor)
{
    jvmtiError error = check_owned(monitor);
    if (!error)
        pthread_cond_signal(&monitor->condition);
    return error;
}

JVMTI_FUNCTION(RawMonitorNotifyAll, jrawMonitorID monitor)
{
    jvmtiError error = check_owned(monitor);
    if (!error)
        pthread_cond_broadcast(&monitor->condition);
    return error;
}
