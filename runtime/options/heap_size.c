#include "runtime/options/heap_size.h"

#include <sys/resource.h>

#include "gc/gc.h"
#include "runtime/base/machine.h"
#include "runtime/options/options.h"

/* As on HotSpot, a heap below this size takes the larger share that MinRAMPercentage gives. */
#define SMALL_HEAP_BYTES ((size_t)125 << 20)
#define DEFAULT_HEAP_PERCENT 25

static size_t share_of_memory(HeapSizeInputs *inputs, double percent)
{
    if (!inputs->memory_bytes)
        inputs->memory_bytes = machine_memory_bytes(options.in_container);
    double bytes = (double)inputs->memory_bytes * percent / 100;
    return bytes < (double)GC_MAX_WIDE_HEAP_BYTES ? (size_t)bytes : GC_MAX_WIDE_HEAP_BYTES;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t default_max_heap(HeapSizeInputs *inputs, bool percent_given)
{
    size_t bytes = share_of_memory(inputs, options.small_heap_percent);
    if (bytes >= SMALL_HEAP_BYTES)
        bytes = larger(share_of_memory(inputs, options.max_heap_percent), SMALL_HEAP_BYTES);
    /* Wide references cost memory, so nobody gets them without having asked for a large heap. */
    if (!percent_given && bytes > GC_MAX_NARROW_HEAP_BYTES)
        bytes = GC_MAX_NARROW_HEAP_BYTES;
    if (inputs->default_limit_bytes && inputs->default_limit_bytes < bytes)
        bytes = inputs->default_limit_bytes;
    /* Under `ulimit -v`. The heap reserves four times its size, and the method area nearly 2 GB. */
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur / 16 < bytes)
        bytes = addresses.rlim_cur / 16;
    if (!options.min_heap_bytes)
        bytes = larger(bytes, share_of_memory(inputs, options.min_heap_percent));
    return larger(bytes, larger(options.min_heap_bytes, MIN_HEAP_BYTES));
}

const char *heap_size_choose(HeapSizeInputs inputs)
{
    if (options.min_heap_bytes > GC_MAX_WIDE_HEAP_BYTES)
        return xasprintf("Invalid initial heap size: the heap can be at most %zug",
                         GC_MAX_WIDE_HEAP_BYTES >> 30);
    bool percent_given = options.max_heap_percent != HEAP_PERCENT_NOT_GIVEN;
    if (!percent_given)
        options.max_heap_percent = DEFAULT_HEAP_PERCENT;
    if (!options.max_heap_bytes)
        options.max_heap_bytes = default_max_heap(&inputs, percent_given);
    options.wide_refs |= options.max_heap_bytes > GC_MAX_NARROW_HEAP_BYTES;
    if (options.min_heap_bytes > options.max_heap_bytes)
        return "Initial heap size set to a larger value than the maximum heap size";
    if (!options.min_heap_bytes && options.min_heap_percent > 0) {
        size_t share = share_of_memory(&inputs, options.min_heap_percent);
        options.min_heap_bytes = share < options.max_heap_bytes ? share : options.max_heap_bytes;
    }
    return NULL;
}
