#include "vm/process/clock.h"

#include "runtime/base/util.h"

static int64_t start_wall_nanos, start_monotonic_nanos;

__attribute__((constructor)) static void note_start(void)
{
    start_wall_nanos = clock_wall_nanos();
    start_monotonic_nanos = monotonic_nanos();
}

int64_t clock_start_millis(void)
{
    return start_wall_nanos / NANOS_PER_MILLI;
}

int64_t clock_start_nanos(void)
{
    return start_monotonic_nanos;
}

int64_t clock_uptime_nanos(void)
{
    return monotonic_nanos() - start_monotonic_nanos;
}

int64_t clock_read_nanos(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

int64_t clock_wall_nanos(void)
{
    return clock_read_nanos(CLOCK_REALTIME);
}
