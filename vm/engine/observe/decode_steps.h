/* The decoder's part in -Xtrace. */
#pragma once

#include "vm/engine/decode_state.h"
#include "vm/engine/observe/trace.h"

void decode_step(Decoder *d, StepKind kind);

static inline void decode_step_if_tracing(Decoder *d, StepKind kind)
{
    if (unlikely(options.trace))
        decode_step(d, kind);
}
