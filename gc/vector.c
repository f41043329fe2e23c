#include "gc/vector.h"

#include <stdlib.h>
#include <string.h>

#include "gc/host.h"

void *vector_grow(void *items, uint32_t *capacity, size_t item_bytes)
{
    size_t old_bytes = *capacity * item_bytes;
    if (*capacity > UINT32_MAX / 2)
        gc_host_fatal("a table has outgrown its 32-bit count");
    *capacity = *capacity ? *capacity * 2 : 8;
    /* Not realloc, which in jemalloc takes ten times as long to find that it must move the block. */
    void *grown = malloc(*capacity * item_bytes);
    if (!grown)
        gc_host_fatal("out of native memory");
    if (items)
        memcpy(grown, items, old_bytes);
    free(items);
    return grown;
}
