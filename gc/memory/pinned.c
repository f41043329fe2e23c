#include "gc/memory/pinned.h"

#include "gc/memory/layout.h"
#include "gc/memory/region.h"

#include <stdlib.h>
#include <string.h>

/* Guarded by the heap's lock. */
static struct {
    RefList regions;
    ExtentList gaps; /* The last is being filled. One that proves too short waits for the next sweep. */
    bool marks_cleared;
} pinned;

static Extent *find_gap(uint32_t words)
{
    while (pinned.gaps.count && pinned.gaps.items[pinned.gaps.count - 1].words < words)
        pinned.gaps.count--;
    if (!pinned.gaps.count) {
        Memory region;
        if (!region_take_locked(AGE_OLD, gc_heap.capacity_bytes, &region))
            return NULL;
        VECTOR_PUSH(&pinned.regions, region.extent.start);
        VECTOR_PUSH(&pinned.gaps, region.extent);
    }
    return &pinned.gaps.items[pinned.gaps.count - 1];
}

Ref pinned_allocate_locked(uint32_t class_id, size_t size_bytes, uint32_t length)
{
    uint32_t words = (uint32_t)(size_bytes / WORD_BYTES);
    Extent *gap = find_gap(words);
    if (!gap)
        return REF_NULL;
    Ref ref = gap->start;
    gap->start += words;
    gap->words -= words;
    gc_heap.allocated_bytes += size_bytes;
    memset(gc_address(ref), 0, size_bytes);
    layout_write_header(ref, class_id, size_bytes, length);
    if (!pinned.marks_cleared)
        bit_claim(gc_heap.marks, ref);
    return ref;
}

void pinned_clear_marks(void)
{
    heap_lock();
    pinned.marks_cleared = true;
    VECTOR_EACH (region, &pinned.regions)
        region_clear_marks(*region);
    heap_unlock();
}

void pinned_resume_marking_locked(void)
{
    pinned.marks_cleared = false;
}

void pinned_list_regions(RefList *list)
{
    heap_lock();
    VECTOR_EACH (region, &pinned.regions)
        VECTOR_PUSH(list, *region);
    heap_unlock();
}

static void add_gap(ExtentList *gaps, Ref start, Ref end)
{
    if (start == end)
        return;
    Extent gap = {start, (uint32_t)(end - start)};
    heap_poison(gap);
    VECTOR_PUSH(gaps, gap);
}

static void sweep_region(Ref region, ExtentList *gaps)
{
    Ref gap_start = region;
    for (uint32_t word = 0; word < REGION_WORDS; word += BLOCK_WORDS) {
        for (uint64_t bits = bits_of_block(gc_heap.marks, region + word); bits; bits &= bits - 1) {
            Ref object = region + word + (uint32_t)__builtin_ctzll(bits);
            add_gap(gaps, gap_start, object);
            gap_start = object + layout_words_at(object);
        }
    }
    if (gap_start == region) {
        region_free(region);
        return;
    }
    add_gap(gaps, gap_start, region + REGION_WORDS);
    heap_lock();
    VECTOR_PUSH(&pinned.regions, region);
    while (gaps->count)
        VECTOR_PUSH(&pinned.gaps, VECTOR_POP(gaps));
    heap_unlock();
}

void pinned_sweep(void)
{
    /* With the gaps forgotten, nothing is allocated in a region until it has been swept. */
    heap_lock();
    RefList regions = pinned.regions;
    pinned.regions = (RefList){0};
    pinned.gaps.count = 0;
    heap_unlock();

    ExtentList gaps = {0};
    while (regions.count)
        sweep_region(VECTOR_POP(&regions), &gaps);
    free(gaps.items);
    free(regions.items);
}
