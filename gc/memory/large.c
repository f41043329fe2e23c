#include "gc/memory/large.h"

#include "gc/memory/pages.h"

static ExtentList young_runs; /* Guarded by the heap's lock. */

bool large_take_locked(size_t size_bytes, Extent *run, ExtentList *dirty)
{
    size_t run_bytes = pages_round_up(size_bytes);
    gc_heap.lacks_addresses = false;
    if (!heap_charge_locked(run_bytes, gc_heap.capacity_bytes))
        return false;
    *run = (Extent){pages_take_run_locked(run_bytes, dirty), (uint32_t)(run_bytes / WORD_BYTES)};
    if (!run->start) {
        heap_refund_locked(run_bytes);
        gc_heap.lacks_addresses = true;
        return false;
    }
    gc_heap.young_bytes += run_bytes;
    gc_heap.allocated_bytes += size_bytes;
    return true;
}

void large_publish(Extent run)
{
    heap_lock();
    *age_of(run.start) = gc_heap.fresh_age;
    VECTOR_PUSH(&young_runs, run);
    heap_unlock();
}

void large_condemn_young_locked(ExtentList *empty)
{
    ExtentList young = young_runs;
    young_runs = *empty;
    *empty = young;
}

static void free_run(Extent run)
{
    heap_poison(run);
    heap_lock();
    *age_of(run.start) = AGE_FREE;
    pages_free_run_locked(run);
    heap_refund_locked(run.words * WORD_BYTES);
    heap_announce_change_locked();
    heap_unlock();
}

void large_sweep(ExtentList *runs, ExtentList *survivors)
{
    size_t count = runs->count;
    runs->count = 0;
    for (size_t i = 0; i < count; i++) {
        Extent run = runs->items[i];
        if (bit_is_set(gc_heap.marks, run.start)) {
            *age_of(run.start) = AGE_OLD;
            VECTOR_PUSH(survivors, run);
        } else {
            free_run(run);
        }
    }
}
