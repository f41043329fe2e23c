/* One instruction, apart from its encoding. */
#pragma once

#include "runtime/classes/code.h"
#include "vm/code/op.h"

typedef struct {
    Op op;
    uint16_t out;
    uint32_t input_count;
    Input fixed_inputs[MAX_FIXED_ARGUMENTS];
    const Input *listed_inputs; /* Used instead when there are more than fit above. */
    int64_t immediates[MAX_IMMEDIATES];
    uint32_t target;      /* The label operand: an offset in the code, or a Label while assembling. */
    const uint8_t *table; /* A switch's, when read. */
} Instruction;

static inline const Input *instruction_inputs(const Instruction *instruction)
{
    return instruction->input_count > MAX_FIXED_ARGUMENTS ? instruction->listed_inputs
                                                          : instruction->fixed_inputs;
}

/* The immediates of an unresolved instruction mean nothing. */
Instruction instruction_read(const Code *code, const Site *site);

/* The places that a site can jump to: its label first, then its table's. */
uint32_t instruction_target_count(const Instruction *instruction);
uint32_t instruction_target(const Instruction *instruction, const Site *site, uint32_t index);

void instruction_set_immediate(const uint8_t *pc, Op op, unsigned index, int64_t value);

static inline void instruction_patch(const uint8_t *pc, Op op, ImmediateName name, int64_t value)
{
    instruction_set_immediate(pc, op, op_immediate_index(op, name), value);
}

/* Reads one, which other threads may be changing if it has 32 bits. */
int64_t site_immediate(const Code *code, const Site *site, ImmediateName name);
