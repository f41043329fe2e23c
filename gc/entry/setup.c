/* Starting the collector. */
#include "gc/collect/collector.h"
#include "gc/collect/pacer.h"
#include "gc/memory/pages.h"

#define ADDRESSABLE_BYTES ((size_t)REF_NAME_BIT * WORD_BYTES)
#define SMALLEST_HEAP_BYTES (2 * MB)

static bool reserve(size_t usable_bytes)
{
    return heap_reserve(
        gc_min(HEAP_START_BYTES + ALIGN_UP(usable_bytes, HEAP_COMMIT_ALIGNMENT), ADDRESSABLE_BYTES));
}

/* Spare addresses keep long runs available to large objects, which are costly to move. A wide heap may have
 * to do with fewer, as some systems give a process only 512 GB. Then it has as many as the largest narrow
 * one. */
static bool reserve_addresses(const GcConfig *config)
{
    if (config->range_bytes)
        return reserve(config->range_bytes);
    return reserve(4 * config->max_bytes) || (GC_WIDE_REFS && reserve(config->max_bytes / 3 * 4));
}

const char *gc_init(const GcConfig *config)
{
    if (config->max_bytes > GC_MAX_HEAP_BYTES)
        return GC_WIDE_REFS
                   ? "the maximum heap size is over 1 TB"
                   : "the maximum heap size is over 12 GB, the most that 32-bit references can address";
    if (config->max_bytes < SMALLEST_HEAP_BYTES)
        return "the maximum heap size is under 2 MB";
    if (config->min_bytes > config->max_bytes)
        return "the initial heap size is larger than the maximum heap size";
    if (!reserve_addresses(config))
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
