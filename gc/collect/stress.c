/* A cycle costs in proportion to the heap, so cycles are spaced by work done, not by count: several hundred
 * while a VM starts, and ever fewer for each byte as a program goes on. The choices follow a fixed sequence,
 * so a single thread tends to fail at the same place each time. */
#include "gc/collect/stress.h"

#include "gc/collect/collector.h"

/* What a chance to collect counts for, beside the bytes allocated. */
#define CHANCE_BYTES 256

static _Atomic uint64_t work_bytes, next_cycle_bytes;

/* Returns the kind of cycle that is due, if any, and whether to wait for it. */
static CycleKind schedule_locked(uint64_t done_bytes, bool *wait)
{
    static uint64_t position;
    if (done_bytes < next_cycle_bytes)
        return CYCLE_NONE;
    size_t heap_bytes = gc_heap.used_bytes;
    size_t mean_bytes = heap_bytes / 1024 + gc_min(done_bytes / 128, heap_bytes + 256 * KB);
    next_cycle_bytes = done_bytes + gc_next_random(&position) % (2 * mean_bytes + 1);
    /* Waiting moves objects at this very point; not waiting lets the barriers race with the collector. */
    uint64_t choice = gc_next_random(&position);
    *wait = choice % 4 != 0;
    return choice / 4 % 2 ? CYCLE_MAJOR : CYCLE_MINOR;
}

void stress_count_work(Mutator *m, size_t size_bytes)
{
    uint64_t done_bytes = atomic_fetch_add(&work_bytes, size_bytes + CHANCE_BYTES);
    if (done_bytes < next_cycle_bytes)
        return;
    bool wait = false;
    heap_lock();
    CycleKind kind = schedule_locked(done_bytes, &wait);
    if (kind != CYCLE_NONE && !wait)
        collector_request_locked(kind, GC_CAUSE_PACER);
    heap_unlock();
    if (wait)
        collector_collect(m, kind, GC_CAUSE_PACER);
}

uint32_t stress_buffer_words(void)
{
    static _Thread_local uint64_t position;
    return (uint32_t)(gc_next_random(&position) % 128);
}
