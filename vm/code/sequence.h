/* The sequences of instructions that have handlers, as a tree. A fused handler stands in the cell of its
 * first part only and steps over the cells of the others, so each part keeps its own pc and can be jumped to.
 */
#pragma once

#include "vm/code/op.h"

/* An instruction together with the input, if any, that it takes from an accumulator. */
typedef uint16_t Form;

#define NO_HANDLER UINT16_MAX

typedef struct {
    Form last;
    uint16_t first_child, child_count; /* Sorted by `last`. */
    uint16_t handler;                  /* NO_HANDLER if it is only the start of longer ones. */
} Sequence;

/* A Form indexes the sequence of itself alone. */
extern const Sequence sequences[] __attribute__((visibility("hidden")));

/* Null if no handler starts that way. */
const Sequence *sequence_extend(const Sequence *sequence, Form next);

/* Of each handler, from the first. An engine whose cells are the handlers' numbers leaves it null. */
extern const int32_t *engine_handler_offsets __attribute__((visibility("hidden")));

/* Cells are offsets from this far before the first handler, so that they need no sign extension. */
#define CELL_BIAS (1 << 28)

static inline uint32_t handler_cell(uint32_t handler)
{
    return engine_handler_offsets ? (uint32_t)(engine_handler_offsets[handler] + CELL_BIAS) : handler;
}

static inline uint32_t op_cell(Op op)
{
    return handler_cell(sequences[op_infos[op].first_form].handler);
}

/* Operands are written first. Pairs with the acquire in each dispatch. */
static inline void cell_publish(const uint8_t *pc, uint32_t cell)
{
    __atomic_store_n((uint32_t *)pc, cell, __ATOMIC_RELEASE);
}

/* Pairs with cell_publish. */
static inline uint32_t cell_at(const uint8_t *pc)
{
    return __atomic_load_n((const uint32_t *)pc, __ATOMIC_ACQUIRE);
}
