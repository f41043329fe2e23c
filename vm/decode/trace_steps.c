#include "vm/decode/trace_steps.h"

#include "runtime/objects/trace_log.h"

void decode_step(Decoder *d, StepKind kind)
{
    uint32_t slot = 0;
    for (uint32_t below = 0; kind == STEP_AFTER && below < 2 && below < d->depth; below++)
        slot |= (uint32_t)stack_slot(d, d->depth - 1 - below) << 16 * below;
    if (kind == STEP_ENTRY && trace_selects(d->method))
        kind = STEP_SELECTED_ENTRY;
    Instruction step = {OP_step};
    IMMEDIATE(&step, kind) = kind;
    IMMEDIATE(&step, depth) = d->depth;
    IMMEDIATE(&step, slot) = slot;
    decoder_emit(d, &step);
}
