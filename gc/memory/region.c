#include "gc/memory/region.h"

#include "gc/memory/pages.h"

#include <stdlib.h>
#include <string.h>

/* So many regions after it, a free one is as cold as any. */
#define WARM_REGIONS 256

/* Guarded by the heap's lock. */
static struct {
    RefList idle;     /* Free and resident. Last in, first out, since the last is the warmest. */
    RefList released; /* Free and zero. */
    RefList young;
    Memory unused; /* The rest of the last young region. */
} regions;

/* Takes one of `list`, or a new one from the pages if that is empty. */
static Ref take_from(RefList *list)
{
    Ref region = list->count ? VECTOR_POP(list) : pages_take_region_locked();
    if (region && list != &regions.idle)
        gc_heap.committed_bytes += REGION_BYTES;
    return region;
}

__attribute__((unused)) static bool has_marks(Ref region)
{
    uint64_t marks = 0;
    for (uint32_t word = 0; word < REGION_WORDS; word += BLOCK_WORDS)
        marks |= bits_of_block(gc_heap.marks, region + word);
    return marks;
}

static bool take_locked(RefList *list, uint8_t age, size_t limit_bytes, Memory *region)
{
    if (!heap_charge_locked(REGION_BYTES, limit_bytes))
        return false;
    Ref name = take_from(list);
    if (!name) {
        heap_refund_locked(REGION_BYTES);
        return false;
    }
    assert(!has_marks(name));
    region_of(name)->name = name;
    region_set_age(name, age);
    *region = (Memory){region_extent(name), list != &regions.idle};
    return true;
}

bool region_take_locked(uint8_t age, size_t limit_bytes, Memory *region)
{
    return take_locked(regions.idle.count ? &regions.idle : &regions.released, age, limit_bytes, region);
}

void region_free(Ref region)
{
    heap_poison(region_extent(region));
    region_set_age(region, AGE_FREE);
    heap_lock();
    VECTOR_PUSH(&regions.idle, region);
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
    Ref region = take_from(&regions.released);
    if (!region)
        return false;
    heap_unlock();
    pages_populate(region_extent(region));
    heap_lock();
    VECTOR_PUSH(&regions.idle, region);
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
    size_t warmer = gc_min(--regions.idle.count, WARM_REGIONS);
    Ref *cold = &regions.idle.items[regions.idle.count - warmer], region = *cold;
    memmove(cold, cold + 1, warmer * sizeof(Ref));
    gc_heap.committed_bytes -= REGION_BYTES;
    heap_unlock();
    pages_release(region_extent(region));
    heap_lock();
    VECTOR_PUSH(&regions.released, region);
    return true;
}

static void yield_addresses(RefList *list)
{
    while (list->count) {
        Ref region = ref_index(VECTOR_POP(list));
        region_of(region)->name = region; /* Large objects have no name bit. */
        pages_free_region_locked(region, list == &regions.idle);
    }
}

void region_yield_addresses_locked(void)
{
    yield_addresses(&regions.idle);
    yield_addresses(&regions.released);
    heap_announce_change_locked();
}

static int highest_first(const void *left, const void *right)
{
    Ref a = ref_index(*(const Ref *)left), b = ref_index(*(const Ref *)right);
    return (a < b) - (a > b);
}

static void sort_highest_first(RefList *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof(Ref), highest_first);
}

void region_sort_free_locked(void)
{
    sort_highest_first(&regions.idle);
    sort_highest_first(&regions.released);
}

static Ref last_index(const RefList *list)
{
    return list->count ? ref_index(list->items[list->count - 1]) : REF_NAME_BIT;
}

bool region_take_lowest_locked(size_t limit_bytes, Memory *region)
{
    RefList none = {0};
    RefList *list =
        last_index(&regions.idle) < last_index(&regions.released) ? &regions.idle : &regions.released;
    Ref unused = pages_next_region_locked();
    return take_locked(unused && unused < last_index(list) ? &none : list, AGE_OLD, limit_bytes, region);
}

bool region_take_young_locked(uint32_t least_words, uint32_t most_words, Memory *memory)
{
    Extent *unused = &regions.unused.extent;
    if (unused->words < least_words) {
        if (!region_take_locked(gc_heap.fresh_age, gc_heap.capacity_bytes, &regions.unused))
            return false;
        VECTOR_PUSH(&regions.young, unused->start);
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
    return regions.unused.extent.words * WORD_BYTES;
}

void region_condemn_young_locked(RefList *empty)
{
    RefList young = regions.young;
    regions.young = *empty;
    *empty = young;
    regions.unused.extent.words = 0;
}
