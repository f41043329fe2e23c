#include "gc/memory/large.h"

#include "gc/memory/card.h"
#include "gc/memory/pages.h"

#include <stdlib.h>
#include <string.h>

/* Guarded by the heap's lock. */
static ExtentList young_runs;
static RefList pinned_objects; /* They are few. */

static Ref *find_pinned_locked(Ref object)
{
    VECTOR_EACH (pinned, &pinned_objects) {
        if (*pinned == object)
            return pinned;
    }
    return NULL;
}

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

void large_publish(Extent run, bool pinned)
{
    heap_lock();
    *age_of(run.start) = gc_heap.fresh_age;
    VECTOR_PUSH(&young_runs, run);
    if (pinned)
        VECTOR_PUSH(&pinned_objects, run.start);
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
    Ref *pinned = find_pinned_locked(run.start);
    if (pinned)
        *pinned = VECTOR_POP(&pinned_objects);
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

void large_move_up(Extent *run)
{
    Ref from = run->start, to = from;
    ExtentList dirty = {0};
    heap_lock();
    if (!region_of(from)->pins && !find_pinned_locked(from)) {
        /* Its own pages fit if no higher ones do. */
        pages_free_run_locked(*run);
        to = pages_take_run_locked(run->words * WORD_BYTES, &dirty);
        assert(to >= from);
    }
    if (to != from) {
        /* With the lock held, since whoever trims the heap could release the pages that it has left. */
        memmove(gc_address(to), gc_address(from), run->words * WORD_BYTES);
        *age_of(from) = AGE_FREE;
        *age_of(to) = AGE_OLD;
        bits_clear_block(gc_heap.marks, from);
        bit_claim(gc_heap.marks, to);
        card_dirty_between(to, to + run->words - 1);
        run->start = to;
    }
    heap_unlock();
    free(dirty.items);
    heap_trim(gc_heap.config.max_bytes);
}
