/* The decoder's part in debugging: it notes where each bytecode begins. */
#include <string.h>

#include "vm/decode/state.h"

uint32_t points_next_offset(const Decoder *d)
{
    return d->assembler.words.count * (uint32_t)sizeof(uint32_t);
}

void points_add(Decoder *d, uint32_t bci)
{
    if (d->needs_checkpoint)
        decoder_emit(d, &(Instruction){OP_checkpoint});
    d->needs_checkpoint = d->body.bytecode[bci] == BC_MONITORENTER;
    d->result_is_last = false; /* A local changes at its store, and no sooner. */
    VECTOR_PUSH(&d->points, (Point){points_next_offset(d), (uint16_t)bci});
}

void points_close_block(Decoder *d)
{
    uint32_t last = d->points.count ? d->points.items[d->points.count - 1].offset : d->landmarks.entry_offset;
    if (last == points_next_offset(d))
        decoder_emit(d, &(Instruction){OP_nop});
}

Points *points_finish(const Decoder *d)
{
    Points *points = xmalloc(sizeof *points + d->points.count * sizeof(Point));
    *points = d->landmarks;
    points->count = d->points.count;
    if (points->count)
        memcpy(points->items, d->points.items, points->count * sizeof(Point));
    return points;
}
