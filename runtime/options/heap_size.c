#include "runtime/options/heap_size.h"

#include <sys/resource.h>

#include "gc/gc.h"
#include "runtime/base/machine.h"
#include "runtime/options/options.h"

/* As on HotSpot, a heap below this size takes the larger share that MinRAMPercentage gives. */
#define SMALL_HEAP_BYTES ((size_t)125 << 20)

static size_t share_of_memory(HeapSizeInputs *inputs, double percent)
{
    if (!inputs->memory_bytes)
        inputs->memory_bytes = machine_memory_bytes(options.in_container);
    double bytes = (double)inputs->memory_bytes * percent / 100;
    return bytes < (double)GC_MAX_HEAP_BYTES ? (size_t)bytes : GC_MAX_HEAP_BYTES;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t default_max_heap(HeapSizeInputs *inputs)
{
    size_t bytes = share_of_memory(inputs, options.small_heap_percent);
    if (bytes >= SMALL_HEAP_BYTES)
        bytes = larger(share_of_memory(inputs, options.max_heap_percent), SMALL_HEAP_BYTES);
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
    if (options.min_heap_bytes > GC_MAX_HEAP_BYTES)
        return xasprintf("Invalid initial heap size: the heap can be at most %zug", GC_MAX_HEAP_BYTES >> 30);
    if (!options.max_heap_bytes)
        options.max_heap_bytes = default_max_heap(&inputs);
    if (options.min_heap_bytes > options.max_heap_bytes)
        return "Initial heap size set to a larger value than the maximum heap size";
    if (!options.min_heap_bytes && options.min_heap_percent > 0) {
        size_t share = share_of_memory(&inputs, options.min_heap_percent);
        options.min_heap_bytes = share < options.max_heap_bytes ? share : options.max_heap_bytes;
    }
    return NULL;
}
