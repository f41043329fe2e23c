#include "gc/memory/heap.h"

#include "gc/memory/pages.h"
#include "gc/memory/region.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

uint8_t *gc_heap_base;
Heap gc_heap = {
    .fresh_age = AGE_YOUNG_EVEN,
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .changed = PTHREAD_COND_INITIALIZER,
};

static void *carve(uint8_t **cursor, size_t size_bytes)
{
    void *start = *cursor;
    *cursor += size_bytes;
    return start;
}

/* A table's part may start inside a page, if pages are large. */
static bool commit(void *start, size_t size_bytes)
{
    size_t before_bytes = (uintptr_t)start % (size_t)getpagesize();
    return mprotect((uint8_t *)start - before_bytes, before_bytes + size_bytes, PROT_READ | PROT_WRITE) == 0;
}

/* One reservation holds the side tables and, after them, the heap. It has no access, so the kernel neither
 * counts it as data nor fills it for mlockall. Only the tables that are small whatever the heap's size are
 * committed whole. */
bool heap_reserve(size_t range_bytes)
{
    size_t bitmap_bytes = range_bytes / WORD_BYTES / 8;
    size_t regions_bytes = range_bytes / REGION_BYTES * sizeof(Region);
    size_t small_bytes = regions_bytes + range_bytes / SMALL_LIMIT_BYTES;
    size_t tables_bytes = 2 * bitmap_bytes + small_bytes + (size_t)-GC_CARD_OFFSET;
    uint8_t *cursor = mmap(NULL, tables_bytes + HEAP_COMMIT_ALIGNMENT + range_bytes + REGION_BYTES, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cursor == MAP_FAILED)
        return false;
    gc_heap_base = cursor + tables_bytes + -(uintptr_t)(cursor + tables_bytes) % HEAP_COMMIT_ALIGNMENT;
    gc_heap.range_bytes = range_bytes;
    gc_heap.marks = carve(&cursor, bitmap_bytes);
    gc_heap.final_marks = carve(&cursor, bitmap_bytes);
    gc_heap.regions = carve(&cursor, regions_bytes);
    gc_heap.ages = cursor;
    return commit(gc_heap.regions, small_bytes) && commit(gc_heap_base + GC_MOVED_OFFSET, GC_MOVED_BYTES);
}

static bool commit_table(void *table, size_t from_bytes, size_t end_bytes, size_t covered_bytes)
{
    return commit((uint8_t *)table + from_bytes / covered_bytes, (end_bytes - from_bytes) / covered_bytes);
}

bool heap_commit(size_t from_bytes, size_t end_bytes)
{
    assert(from_bytes % HEAP_COMMIT_ALIGNMENT == 0 && end_bytes % HEAP_COMMIT_ALIGNMENT == 0);
    /* A vector load may reach past the last object, so a region more is committed at the end. */
    size_t start_bytes = gc_max(from_bytes, FIRST_WORD * WORD_BYTES);
    return commit_table(gc_heap.marks, from_bytes, end_bytes, 8 * WORD_BYTES) &&
           commit_table(gc_heap.final_marks, from_bytes, end_bytes, 8 * WORD_BYTES) &&
           commit_table(gc_heap_base + GC_CARD_OFFSET, from_bytes, end_bytes, BLOCK_WORDS * WORD_BYTES) &&
           commit(gc_heap_base + start_bytes, end_bytes + REGION_BYTES - start_bytes);
}

bool heap_charge_locked(size_t size_bytes, size_t limit_bytes)
{
    if (size_bytes > gc_excess(limit_bytes, gc_heap.used_bytes))
        return false;
    gc_heap.used_bytes += size_bytes;
    gc_heap.highest_used_bytes = gc_max(gc_heap.highest_used_bytes, gc_heap.used_bytes);
    gc_heap.peak_used_bytes = gc_max(gc_heap.peak_used_bytes, gc_heap.used_bytes);
    return true;
}

void heap_refund_locked(size_t size_bytes)
{
    assert(size_bytes <= gc_heap.used_bytes);
    gc_heap.used_bytes -= size_bytes;
}

void heap_announce_change_locked(void)
{
    gc_heap.changes++;
    pthread_cond_broadcast(&gc_heap.changed);
}

bool heap_trim_some(size_t target_bytes)
{
    heap_lock();
    bool trimmed = gc_heap.committed_bytes > gc_max(target_bytes, gc_heap.used_bytes) &&
                   (region_release_idle_locked() || pages_release_idle_locked());
    heap_unlock();
    return trimmed;
}

void heap_trim(size_t target_bytes)
{
    while (heap_trim_some(target_bytes))
        continue;
}

void heap_poison(Extent extent)
{
    if (gc_heap.config.verify || gc_heap.config.stress)
        memset(gc_address(extent.start), POISON_BYTE, extent.words * WORD_BYTES);
}
