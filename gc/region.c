#include "gc/region.h"

#include "gc/pages.h"

#include <string.h>

/* Guarded by the heap's lock. */
static struct {
    RefList idle;     /* Free and resident. Last in, first out, since the last is the warmest. */
    RefList released; /* Free and zero. */
    RefList young;
    Memory unused; /* The rest of the last young region. */
} regions;

static Ref take_zeroed(void)
{
    Ref region = regions.released.count ? GC_POP(&regions.released) : pages_take_region_locked();
    if (region)
        gc_heap.committed_bytes += REGION_BYTES;
    return region;
}

bool region_take_locked(uint8_t age, size_t limit_bytes, Memory *region)
{
    if (!heap_charge_locked(REGION_BYTES, limit_bytes))
        return false;
    bool zeroed = regions.idle.count == 0;
    Ref name = zeroed ? take_zeroed() : GC_POP(&regions.idle);
    if (!name) {
        heap_refund_locked(REGION_BYTES);
        return false;
    }
    region_of(name)->name = name;
    region_set_age(name, age);
    *region = (Memory){region_span(name), zeroed};
    return true;
}

void region_free(Ref region)
{
    heap_poison(region_span(region));
    region_set_age(region, AGE_FREE);
    heap_lock();
    GC_PUSH(&regions.idle, region);
    heap_refund_locked(REGION_BYTES);
    heap_announce_change_locked();
    heap_unlock();
}

void region_set_age(Ref region, uint8_t age)
{
    memset(age_of(region), age, REGION_WORDS / GRANULE_WORDS);
}

void region_clear_marks(Ref region)
{
    memset((void *)bit_word(gc_heap.marks, region), 0, REGION_BLOCKS * sizeof(BitWord));
}

bool region_prefault_locked(void)
{
    Ref region = take_zeroed();
    if (!region)
        return false;
    heap_unlock();
    pages_populate(region_span(region));
    heap_lock();
    GC_PUSH(&regions.idle, region);
    return true;
}

bool region_has_idle_locked(void)
{
    return regions.idle.count > 0;
}

bool region_release_idle_locked(void)
{
    if (!regions.idle.count)
        return false;
    Ref region = regions.idle.items[0];
    memmove(regions.idle.items, regions.idle.items + 1, --regions.idle.count * sizeof(Ref));
    pages_release_locked(region_span(region));
    GC_PUSH(&regions.released, region);
    return true;
}

bool region_take_young_locked(uint32_t least_words, uint32_t most_words, Memory *memory)
{
    Span *unused = &regions.unused.span;
    if (unused->words < least_words) {
        if (!region_take_locked(gc_heap.fresh_age, gc_heap.capacity_bytes, &regions.unused))
            return false;
        GC_PUSH(&regions.young, unused->start);
        gc_heap.young_bytes += REGION_BYTES;
    }
    uint32_t words = (uint32_t)gc_min(most_words, unused->words);
    *memory = (Memory){{unused->start, words}, regions.unused.zeroed};
    unused->start += words;
    unused->words -= words;
    gc_heap.allocated_bytes += words * WORD_BYTES;
    return true;
}

size_t region_unused_bytes_locked(void)
{
    return regions.unused.span.words * WORD_BYTES;
}

void region_condemn_young_locked(RefList *empty)
{
    RefList young = regions.young;
    regions.young = *empty;
    *empty = young;
    regions.unused.span.words = 0;
}
