#include "vm/code/copies.h"

#include <stdatomic.h>

#include "vm/code/handler_list.h"
#include "vm/code/sequence.h"

const int32_t *engine_copies;

uint32_t copies_take_cell(uint32_t handler)
{
    static _Atomic uint16_t taken[HANDLER_COUNT];
    int32_t first = engine_copies[handler], count = engine_copies[handler + 1] - first;
    if (!count)
        return handler_cell(handler);
    int32_t copy = atomic_fetch_add_explicit(&taken[handler], 1, memory_order_relaxed) % count;
    return (uint32_t)(engine_copies[HANDLER_COUNT + 1 + first + copy] + CELL_BIAS);
}
