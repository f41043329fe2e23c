/* The dispatch loop, and the complete form of each instruction. */
#pragma once

#include "runtime/thread.h"
#include "vm/engine/op.h"

/* Runs from the thread's PC register until its top entry frame is returned to or unwound to. With a null
 * thread it only sets `engine_cells`. */
void engine_run(Thread *thread);

/* The cell of each handler. */
extern const uint32_t *engine_cells __attribute__((visibility("hidden")));

/* Runs the instruction at the thread's PC register, rare paths included, and leaves the thread at whatever
 * comes next. Returns the bits of the result, or `accumulator` if there is none. */
typedef uint64_t CompleteForm(Thread *t, uint64_t accumulator);

#define X(name) CompleteForm complete_##name;
#include "vm/engine/complete_list.inc"
#undef X

uint64_t complete_op(Thread *t, uint64_t accumulator, Op op);
