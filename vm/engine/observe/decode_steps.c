#include "vm/engine/observe/decode_steps.h"

void decode_step(Decoder *d, StepKind kind)
{
    uint32_t slot = 0;
    if (kind == STEP_AFTER && d->depth)
        slot = stack_slot(d, d->depth - (d->stack[d->depth - 1].kind == ENTRY_FILLER ? 2 : 1));
    if (kind == STEP_ENTRY && trace_selects(d->method))
        kind = STEP_SELECTED_ENTRY;
    decoder_emit(d, &(Instruction){OP_step, .immediates = {kind, d->depth, slot}});
}
