#include "gc/memory/pages.h"

#include "gc/memory/page_map.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The heap's own. The system's may be 16 times this, and would nearly double some large objects. */
#define PAGE_BYTES ((size_t)4096)
/* Committing takes four system calls, which is little beside the faults of this much. */
#define COMMIT_STEP_BYTES (8 * HEAP_COMMIT_ALIGNMENT)

/* Pages are numbered from the top of the range down. Guarded by the heap's lock. */
static struct {
    PageMap map;        /* Without the pages before FIRST_WORD. */
    uint64_t *idle;     /* Free but resident, so not known to be zero. */
    size_t idle_end;    /* No page from it on is idle. */
    size_t next_region; /* In words. No region before it is wholly free. */
    /* The offsets between which nothing is committed yet. One gap keeps the kernel's mappings few. */
    size_t gap_start_bytes, gap_end_bytes;
} pages;

static Extent extent_of_pages(size_t from, size_t end)
{
    return (Extent){(Ref)((gc_heap.range_bytes - end * PAGE_BYTES) / WORD_BYTES),
                    (uint32_t)((end - from) * PAGE_BYTES / WORD_BYTES)};
}

/* The number of the page that ends at word `index`. */
static size_t page_below(size_t index)
{
    return (gc_heap.range_bytes - index * WORD_BYTES) / PAGE_BYTES;
}

void pages_init(void)
{
    pages.map = page_map_new(page_below(FIRST_WORD));
    pages.idle = page_bits_new(pages.map.count);
    pages.next_region = FIRST_WORD;
    pages.gap_start_bytes = HEAP_START_BYTES;
    pages.gap_end_bytes = gc_heap.range_bytes;
}

static bool commit_below(size_t offset_bytes)
{
    if (gc_min(offset_bytes, pages.gap_end_bytes) <= pages.gap_start_bytes)
        return true;
    size_t end_bytes = gc_min(ALIGN_UP(offset_bytes, COMMIT_STEP_BYTES), pages.gap_end_bytes);
    if (!heap_commit(pages.gap_start_bytes, end_bytes))
        return false;
    pages.gap_start_bytes = end_bytes;
    return true;
}

static bool commit_above(size_t offset_bytes)
{
    if (gc_max(offset_bytes, pages.gap_start_bytes) >= pages.gap_end_bytes)
        return true;
    size_t from_bytes = gc_max(offset_bytes - offset_bytes % COMMIT_STEP_BYTES, pages.gap_start_bytes);
    if (!heap_commit(from_bytes, pages.gap_end_bytes))
        return false;
    pages.gap_end_bytes = from_bytes;
    return true;
}

size_t pages_round_up(size_t size_bytes)
{
    return ALIGN_UP(size_bytes, PAGE_BYTES);
}

/* Finds the next idle stretch of [*from, end), and makes it no longer idle. */
static bool take_idle(size_t *from, size_t end, Extent *stretch)
{
    size_t start = page_bits_find(pages.idle, *from, end, true);
    *from = page_bits_find(pages.idle, start, end, false);
    page_bits_fill(pages.idle, start, *from, false);
    *stretch = extent_of_pages(start, *from);
    return start < end;
}

static void release_idle(size_t from, size_t end)
{
    for (Extent stretch; take_idle(&from, end, &stretch);) {
        pages_release(stretch);
        gc_heap.committed_bytes -= stretch.words * WORD_BYTES;
    }
}

Ref pages_next_region_locked(void)
{
    for (; pages.next_region < gc_heap.range_bytes / WORD_BYTES; pages.next_region += REGION_WORDS) {
        size_t from = page_below(pages.next_region + REGION_WORDS), end = page_below(pages.next_region);
        if (page_bits_find(pages.map.taken, from, end, true) == end)
            return (Ref)pages.next_region;
    }
    return REF_NULL;
}

Ref pages_take_region_locked(void)
{
    Ref region = pages_next_region_locked();
    if (!region || !commit_below(region * WORD_BYTES + REGION_BYTES))
        return REF_NULL;
    size_t from = page_below((size_t)region + REGION_WORDS), end = page_below(region);
    release_idle(from, end);
    page_map_take(&pages.map, from, end);
    return region;
}

Ref pages_take_run_locked(size_t size_bytes, ExtentList *dirty)
{
    /* First fit keeps reusing the resident pages near the top. */
    size_t from = page_map_first_fit(&pages.map, size_bytes / PAGE_BYTES);
    if (from == pages.map.count)
        return REF_NULL;
    size_t end = from + size_bytes / PAGE_BYTES;
    Extent run = extent_of_pages(from, end);
    if (!commit_above(run.start * WORD_BYTES))
        return REF_NULL;
    page_map_take(&pages.map, from, end);
    gc_heap.committed_bytes += size_bytes;
    for (Extent stretch; take_idle(&from, end, &stretch);) {
        gc_heap.committed_bytes -= stretch.words * WORD_BYTES;
        VECTOR_PUSH(dirty, stretch);
    }
    return run.start;
}

static void free_extent(Extent extent, bool resident)
{
    size_t from = page_below((size_t)extent.start + extent.words), end = page_below(extent.start);
    page_map_free(&pages.map, from, end);
    page_bits_fill(pages.idle, from, end, resident);
    pages.idle_end = gc_max(pages.idle_end, end);
    pages.next_region = gc_min(pages.next_region, extent.start - extent.start % REGION_WORDS);
}

void pages_free_run_locked(Extent run)
{
    free_extent(run, true);
}

void pages_free_region_locked(Ref region, bool resident)
{
    free_extent((Extent){region, REGION_WORDS}, resident);
}

bool pages_release_idle_locked(void)
{
    /* From the far end, which first fit reaches last. */
    while (pages.idle_end > 0) {
        size_t end = pages.idle_end;
        pages.idle_end = gc_excess(end, REGION_BYTES / PAGE_BYTES);
        if (page_bits_find(pages.idle, pages.idle_end, end, true) < end) {
            release_idle(pages.idle_end, end);
            return true;
        }
    }
    return false;
}

/* The system takes only its own pages, and none if the process has locked its memory. */
void pages_release(Extent extent)
{
    size_t system_bytes = (size_t)getpagesize();
    size_t from = ref_index(extent.start) * WORD_BYTES, end = from + extent.words * WORD_BYTES;
    size_t whole_from = ALIGN_UP(from, system_bytes), whole_end = end & -system_bytes;
    if (whole_from >= whole_end ||
        madvise(gc_heap_base + whole_from, whole_end - whole_from, MADV_DONTNEED) != 0)
        whole_from = whole_end = end;
    memset(gc_heap_base + from, 0, whole_from - from);
    memset(gc_heap_base + whole_end, 0, end - whole_end);
}

void pages_populate(Extent extent)
{
    /* A page that starts before the extent was faulted in with its predecessor. Failure only means traps. */
    size_t system_bytes = (size_t)getpagesize();
    size_t from = ALIGN_UP(ref_index(extent.start) * WORD_BYTES, system_bytes);
    size_t end = ALIGN_UP(((size_t)ref_index(extent.start) + extent.words) * WORD_BYTES, system_bytes);
    if (end - from > system_bytes)
        (void)madvise(gc_heap_base + from, end - from, MADV_POPULATE_WRITE);
}
