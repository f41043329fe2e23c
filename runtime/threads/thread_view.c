#include "runtime/threads/thread_view.h"

#include <time.h>

#include "gc/monitoring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/virtual_monitor.h"

/* Linux names a thread's clock by the complement of its id, above three bits that say what is counted. */
enum {
    CLOCK_KIND_BITS = 3,
    CLOCK_KIND_THREAD_USER = 5,
    CLOCK_KIND_THREAD_TOTAL = 6,
};

static Activity activity_of(int32_t status)
{
    switch (status) {
    case STATUS_SLEEPING:
        return ACTIVITY_SLEEPING;
    case STATUS_WAITING:
    case STATUS_WAITING_TIMED:
        return ACTIVITY_WAITING;
    case STATUS_PARKED:
    case STATUS_PARKED_TIMED:
        return ACTIVITY_PARKED;
    case STATUS_BLOCKED:
        return ACTIVITY_BLOCKED;
    default:
        return ACTIVITY_RUNNING;
    }
}

static ThreadView view_of_status(int32_t status)
{
    return (ThreadView){
        .status = status,
        .activity = activity_of(status),
        .timed = status == STATUS_SLEEPING || status == STATUS_WAITING_TIMED || status == STATUS_PARKED_TIMED,
    };
}

_Atomic bool thread_waits_are_timed;

void thread_end_timed_status(Thread *thread, int32_t status)
{
    int64_t now_nanos = monotonic_nanos();
    int64_t nanos = now_nanos - atomic_exchange(&thread->life->status_nanos, now_nanos);
    if (status == STATUS_BLOCKED)
        thread->life->blocked_nanos += nanos;
    else if (status & STATUS_WAIT_BIT)
        thread->life->waited_nanos += nanos;
}

ThreadView thread_view(const Thread *thread)
{
    ThreadView view = view_of_status(THREAD_FIELD(int32_t, thread->object, STATUS));
    view.kernel_id = thread->life->kernel_id;
    view.blocked_count = atomic_load_explicit(&thread->life->blocked_count, memory_order_relaxed);
    view.waited_count = atomic_load_explicit(&thread->life->waited_count, memory_order_relaxed);
    int64_t now_nanos = monotonic_nanos(), present_nanos = now_nanos - thread->life->status_nanos;
    view.blocked_nanos = thread->life->blocked_nanos + (view.status == STATUS_BLOCKED ? present_nanos : 0);
    view.waited_nanos = thread->life->waited_nanos + (view.status & STATUS_WAIT_BIT ? present_nanos : 0);
    view.age_nanos = now_nanos - thread->life->start_nanos;
    view.top_frame = thread->pc ? (uintptr_t)thread->java_stack.fp : 0;
    view.allocated_bytes = gc_allocated_bytes(&thread->mutator);
    return view;
}

/* False for a state that this release lacks. */
static bool is_in_state(Ref thread, const char *name)
{
    const Class *class = object_class(thread);
    const Field *constant = class_declared_field(class, symbol_from(name), NULL);
    int32_t state = OBJECT_FIELD(int32_t, thread, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "state"));
    int32_t suspended = OBJECT_FIELD(int32_t, class->mirror, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "SUSPENDED"));
    return constant && (state & ~suspended) == OBJECT_FIELD(int32_t, class->mirror, constant->offset);
}

bool virtual_thread_is_alive(Ref thread)
{
    return object_class(thread) == KNOWN_LOADED_CLASS(VIRTUAL_THREAD_CLASS) && !is_in_state(thread, "NEW") &&
           !is_in_state(thread, "TERMINATED");
}

ThreadView virtual_thread_view(Ref thread)
{
    static const struct {
        const char *state;
        ThreadStatus status;
    } statuses[] = {{"PARKED", STATUS_PARKED},
                    {"TIMED_PARKED", STATUS_PARKED_TIMED},
                    {"BLOCKED", STATUS_BLOCKED},
                    {"WAIT", STATUS_WAITING},
                    {"TIMED_WAIT", STATUS_WAITING_TIMED}};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (is_in_state(thread, statuses[i].state))
            return view_of_status(statuses[i].status);
    return view_of_status(STATUS_RUNNABLE);
}

Ref thread_awaited_monitor(const Thread *thread)
{
    return gc_load(thread->life->monitor_root);
}

int64_t thread_cpu_time(pid_t kernel_id, bool with_system_time)
{
    unsigned kind = with_system_time ? CLOCK_KIND_THREAD_TOTAL : CLOCK_KIND_THREAD_USER;
    struct timespec time;
    if (clock_gettime((clockid_t)(~(unsigned)kernel_id << CLOCK_KIND_BITS | kind), &time) != 0)
        return -1;
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}
