/* Starting the collector, and reading its totals. */
#include "gc/collect/collector.h"
#include "gc/collect/pacer.h"
#include "gc/memory/pages.h"
#include "gc/memory/region.h"

#define ADDRESSABLE_BYTES (((size_t)REF_INDEX_MASK + 1) * WORD_BYTES)
#define SMALLEST_HEAP_BYTES (2 * MB)

const char *gc_init(const GcConfig *config)
{
    if (config->max_bytes > GC_MAX_HEAP_BYTES)
        return "the maximum heap size is over 12 GB, the most that 32-bit references can address";
    if (config->max_bytes < SMALLEST_HEAP_BYTES)
        return "the maximum heap size is under 2 MB";
    if (config->min_bytes > config->max_bytes)
        return "the initial heap size is larger than the maximum heap size";
    /* Large objects never move, so spare addresses are what keeps long runs available to them. */
    if (!heap_reserve(gc_min(ALIGN_UP(config->range_bytes ?: 4 * config->max_bytes, HEAP_COMMIT_ALIGNMENT),
                             ADDRESSABLE_BYTES)))
        return "the system refused the address space for the heap";
    gc_heap.config = *config;
    gc_heap.config.processors = config->processors ? config->processors : 1;
    gc_heap.capacity_bytes = config->max_bytes - config->max_bytes / 32;
    pages_init();
    pacer_init();
    return collector_start() ? NULL : "the system refused a thread for the collector";
}

void gc_set_reference_fields(GcReferenceFields fields)
{
    gc_heap.reference = fields;
}

GcStats gc_stats(void)
{
    heap_lock();
    size_t max_bytes = gc_heap.config.max_bytes;
    GcStats stats = {
        .used_bytes = gc_min(gc_heap.used_bytes - region_unused_bytes_locked(), max_bytes),
        .committed_bytes = gc_min(gc_max(gc_heap.committed_bytes, gc_heap.config.min_bytes), max_bytes),
        .max_bytes = max_bytes,
        .highest_used_bytes = gc_min(gc_heap.highest_used_bytes, max_bytes),
        .allocated_bytes = gc_heap.allocated_bytes,
    };
    collector_add_stats_locked(&stats);
    heap_unlock();
    return stats;
}

void gc_reset_highest_use(void)
{
    heap_lock();
    gc_heap.highest_used_bytes = gc_heap.used_bytes;
    heap_unlock();
}
