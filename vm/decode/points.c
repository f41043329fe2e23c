/* The decoder's part in debugging: it notes where each bytecode begins. */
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
    VECTOR_PUSH(&d->points, (LinkedPoint){{points_next_offset(d), (uint16_t)bci}, d->assembler.link});
}

void points_close_block(Decoder *d)
{
    uint32_t last =
        d->points.count ? d->points.items[d->points.count - 1].point.offset : d->landmarks.entry_offset;
    if (last == points_next_offset(d))
        decoder_emit(d, &(Instruction){OP_nop});
}

/* Of the points before an instruction, the last is its own. A window's moves have no links: see window.c. */
Points *points_finish(const Decoder *d, Code *code)
{
    Points *points = xmalloc(sizeof *points + d->points.count * sizeof(Point));
    *points = d->landmarks;
    points->are_linked = !d->window;
    points->count = d->points.count;
    for (uint32_t i = 0; i < points->count; i++) {
        points->items[i] = d->points.items[i].point;
        if (points->are_linked)
            code_site_at(code, code->instructions + points->items[i].offset)->link = d->points.items[i].link;
    }
    return points;
}
