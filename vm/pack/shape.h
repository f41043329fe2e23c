/* The shape of optimised code is all that a pack's function for it was made from. Code whose shape is equal
 * to a function's can be run by it. A shape holds nothing of the running program: no class id, address or
 * folded constant. vm/pack/builder/shapes.py reads the words:
 *
 *   the frame's slots; the arguments, or SHAPE_LOOP_ENTRY; the number of instructions
 *   for each instruction:
 *     its Op, plus SHAPE_HIDDEN_SHIFT up a bit for each immediate that is left out, plus SHAPE_HAS_STATE
 *     the rest of its words, as in threaded code
 *     a bit for each slot that is live before it; if it has an exit state, the same for the slots that that
 * reads the tables, as in threaded code */
#pragma once

#include "runtime/classes/code.h"
#include "vm/optimize/graph/plan.h"

#define SHAPE_LOOP_ENTRY UINT32_MAX
#define SHAPE_HIDDEN_SHIFT 16
#define SHAPE_HAS_STATE (1U << 31)

typedef VECTOR(uint32_t) Shape;

/* `plan` is the one that the code was made with. The caller frees the items. */
Shape shape_of(Code *code, const Plan *plan);
