#include "gc/pinned.h"

#include "gc/layout.h"
#include "gc/region.h"

#include <stdlib.h>
#include <string.h>

/* Guarded by the heap's lock. */
static struct {
    RefList regions;
    SpanList gaps; /* The last is being filled. One that proves too short waits for the next sweep. */
    bool marks_cleared;
} pinned;

static Span *find_gap(uint32_t words)
{
    while (pinned.gaps.count && pinned.gaps.items[pinned.gaps.count - 1].words < words)
        pinned.gaps.count--;
    if (!pinned.gaps.count) {
        Memory region;
        if (!region_take_locked(AGE_OLD, gc_heap.capacity_bytes, &region))
            return NULL;
        GC_PUSH(&pinned.regions, region.span.start);
        GC_PUSH(&pinned.gaps, region.span);
    }
    return &pinned.gaps.items[pinned.gaps.count - 1];
}

Ref pinned_allocate_locked(uint32_t class_id, size_t size_bytes, uint32_t length)
{
    uint32_t words = (uint32_t)(size_bytes / WORD_BYTES);
    Span *gap = find_gap(words);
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
    GC_EACH (region, &pinned.regions)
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
    GC_EACH (region, &pinned.regions)
        GC_PUSH(list, *region);
    heap_unlock();
}

static void add_gap(SpanList *gaps, Ref start, Ref end)
{
    if (start == end)
        return;
    Span gap = {start, end - start};
    heap_poison(gap);
    GC_PUSH(gaps, gap);
}

static void sweep_region(Ref region, SpanList *gaps)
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
    GC_PUSH(&pinned.regions, region);
    while (gaps->count)
        GC_PUSH(&pinned.gaps, GC_POP(gaps));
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

    SpanList gaps = {0};
    while (regions.count)
        sweep_region(GC_POP(&regions), &gaps);
    free(gaps.items);
    free(regions.items);
}
