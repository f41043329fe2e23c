/* The dispatch loop, and the complete form of each instruction. */
#pragma once

#include "runtime/thread.h"
#include "vm/engine/op.h"

/* Runs from the thread's PC register until its top entry frame is returned to or unwound to. With a null
 * thread it only sets `engine_handler_offsets`. */
void engine_run(Thread *thread);

/* Of each handler, from the first. */
extern const int32_t *engine_handler_offsets __attribute__((visibility("hidden")));

/* Cells are offsets from this far before the first handler, so that they need no sign extension. */
#define CELL_BIAS (1 << 28)

static inline uint32_t handler_cell(uint32_t handler)
{
    return (uint32_t)(engine_handler_offsets[handler] + CELL_BIAS);
}

/* Runs the instruction at the thread's PC register, rare paths included, and leaves the thread at whatever
 * comes next. Returns the bits of the result, or `accumulator` if there is none. */
typedef uint64_t CompleteForm(Thread *t, uint64_t accumulator);

#define X(name) CompleteForm complete_##name;
#include "vm/engine/complete_list.inc"
#undef X

uint64_t complete_op(Thread *t, uint64_t accumulator, Op op);
