/* What monitoring may know of a thread. Nothing here collects. */
#pragma once

#include <sys/types.h>

#include "runtime/stacks/thread.h"

typedef enum {
    ACTIVITY_RUNNING,
    ACTIVITY_SLEEPING,
    ACTIVITY_WAITING, /* In Object.wait, and not yet notified. */
    ACTIVITY_PARKED,
    ACTIVITY_BLOCKED,
} Activity;

typedef struct {
    int32_t status; /* As in Thread.threadStatus. */
    Activity activity;
    bool timed;
    pid_t kernel_id;
    int64_t age_nanos;
    uintptr_t top_frame; /* Its address in the Java stack, or 0. */
    uint64_t blocked_count, waited_count;
    int64_t blocked_nanos, waited_nanos; /* Meaningful while waits are timed. */
    uint64_t allocated_bytes;
} ThreadView;

/* For these two, `thread` has a java.lang.Thread, and is the caller or is stopped. */
ThreadView thread_view(const Thread *thread);
/* The object that it is blocked on or waits on, or null. It does not hold that lock, even though a waiting
 * thread keeps the entries on its lock stack. */
Ref thread_awaited_monitor(const Thread *thread);

/* Whether a java.lang.Thread is a virtual thread that has started and not ended. */
bool virtual_thread_is_alive(Ref thread);
/* Of such a one, while it has no frames on a carrier. */
ThreadView virtual_thread_view(Ref thread);

/* In nanoseconds; -1 if the thread has ended. */
int64_t thread_cpu_time(pid_t kernel_id, bool with_system_time);

/* Whether threads measure how long they are blocked or wait. */
extern _Atomic bool thread_waits_are_timed;
/* Counts the time for which `thread` has had `status`, which is about to change. */
void thread_end_timed_status(Thread *thread, int32_t status);
