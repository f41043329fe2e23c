#include "runtime/thread_view.h"

#include <time.h>

#include "runtime/object.h"
#include "runtime/release.h"
#include "runtime/thread_life.h"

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

ThreadView thread_view(const Thread *thread)
{
    int32_t status = THREAD_FIELD(int32_t, thread->object, STATUS);
    return (ThreadView){
        .status = status,
        .activity = activity_of(status),
        .timed = status == STATUS_SLEEPING || status == STATUS_WAITING_TIMED || status == STATUS_PARKED_TIMED,
        .kernel_id = thread->life->kernel_id,
        .blocked_count = atomic_load_explicit(&thread->life->blocked_count, memory_order_relaxed),
        .waited_count = atomic_load_explicit(&thread->life->waited_count, memory_order_relaxed),
    };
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
