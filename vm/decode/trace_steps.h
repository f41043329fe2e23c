/* The decoder's part in -Xtrace. */
#pragma once

#include "runtime/options/options.h"
#include "vm/code/upcalls.h"
#include "vm/decode/state.h"

void decode_step(Decoder *d, StepKind kind);

static inline void decode_step_if_tracing(Decoder *d, StepKind kind)
{
    if (unlikely(options.trace))
        decode_step(d, kind);
}
