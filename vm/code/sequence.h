/* The sequences of instructions that have handlers, as a tree. A fused handler stands in the cell of its
 * first part only and steps over the cells of the others, so each part keeps its own pc and can be jumped to.
 */
#pragma once

#include "vm/code/op.h"

/* An Op, above the shortcuts that a handler takes with it. In text they are `@N`, `^` and `!`. */
typedef uint16_t Form;

enum {
    FORM_ACCUMULATOR = 7, /* One more than the input that it takes from an accumulator, or 0. */
    FORM_HELD = 1 << 3,   /* Its first input is the object that is held: see OP_HOLDS. */
    /* Its result goes to an accumulator and not to its slot. A branch is seldom taken, and does not poll. */
    FORM_LEAN = 1 << 4,
    FORM_SHORTCUT_BITS = 5,
};
_Static_assert(OP_COUNT << FORM_SHORTCUT_BITS <= UINT16_MAX, "a Form holds every Op");

static inline Form form_plain(Op op)
{
    return (Form)(op << FORM_SHORTCUT_BITS);
}

static inline Op form_op(Form form)
{
    return form >> FORM_SHORTCUT_BITS;
}

#define NO_HANDLER UINT16_MAX

typedef struct {
    Form last;
    uint16_t first_child, child_count; /* Sorted by `last`. */
    uint16_t handler;                  /* NO_HANDLER if it is only the start of longer ones. */
} Sequence;

/* An Op indexes an empty sequence, whose children are its forms. */
extern const Sequence sequences[] __attribute__((visibility("hidden")));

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
    return handler_cell(op_infos[op].handler);
}

/* A dispatch is no acquire. So if the new handler reads operands that have changed since other threads could
 * first run this code, cpu_publish_to_all has come between that change and this. */
static inline void cell_publish(const uint8_t *pc, uint32_t cell)
{
    __atomic_store_n((uint32_t *)pc, cell, __ATOMIC_RELEASE);
}

/* Pairs with cell_publish. */
static inline uint32_t cell_at(const uint8_t *pc)
{
    return __atomic_load_n((const uint32_t *)pc, __ATOMIC_ACQUIRE);
}
