#include "vm/code/instruction.h"

#include <stdlib.h>
#include <string.h>

/* Has no branches, since neither it nor its caller would be predicted. It reads up to 8 bytes, for which code
 * is padded. A size of 0 gives 0. */
static int64_t read_immediate(const uint8_t *at, int size)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an operand is the low end of the word at it");
    uint64_t word;
    memcpy(&word, at, sizeof word);
    int unused_bits = (64 - 8 * abs(size)) & 63;
    word = (size ? word : 0) << unused_bits;
    return size < 0 ? (int64_t)word >> unused_bits : (int64_t)(word >> unused_bits);
}

void instruction_set_immediate(const uint8_t *pc, Op op, unsigned index, int64_t value)
{
    uint8_t *at = (uint8_t *)pc + op_infos[op].immediate_offsets[index];
    int size = abs(op_infos[op].immediate_sizes[index]);
    if (size == 2)
        *(uint16_t *)at = (uint16_t)value;
    else if (size == 4)
        __atomic_store_n((uint32_t *)at, (uint32_t)value, __ATOMIC_RELAXED);
    else
        memcpy(at, &value, sizeof value);
}

int64_t site_immediate(const Code *code, const Site *site, ImmediateName name)
{
    Op op = atomic_load_explicit(&site->op, memory_order_relaxed);
    unsigned index = op_immediate_index(op, name);
    const uint8_t *at = code->instructions + site->offset + op_infos[op].immediate_offsets[index];
    int size = op_infos[op].immediate_sizes[index];
    return size == sizeof(uint32_t) ? __atomic_load_n((const uint32_t *)at, __ATOMIC_RELAXED)
                                    : read_immediate(at, size);
}

Instruction instruction_read(const Code *code, const Site *site)
{
    /* Pairs with the release that publishes a resolved instruction, whose operands are then seen. */
    Op op = atomic_load_explicit(&site->op, memory_order_acquire);
    const OpInfo *info = &op_infos[op];
    const uint8_t *pc = code->instructions + site->offset;
    Instruction instruction = {.op = op, .input_count = info->input_count};
    if (info->flags & OP_EMPTY) {
        instruction.fixed_inputs[0] = (Input){site->bci, true};
        return instruction;
    }
    /* An operand that is not there has offset 0, so what is read for it is a part of the cell. */
    instruction.out = *(const uint16_t *)(pc + info->out_offset);
    unsigned refs = info->ref_inputs | site->ref_arguments;
#pragma GCC unroll 6
    for (unsigned i = 0; i < MAX_FIXED_ARGUMENTS; i++)
        instruction.fixed_inputs[i] =
            (Input){*(const uint16_t *)(pc + info->input_offsets[i]), refs >> i & 1};
#pragma GCC unroll 3
    for (unsigned i = 0; i < MAX_IMMEDIATES; i++)
        instruction.immediates[i] = read_immediate(pc + info->immediate_offsets[i], info->immediate_sizes[i]);
    instruction.target = site->offset + *(const uint32_t *)(pc + info->label_offset);
    if (info->table_offset) {
        const uint8_t *table = pc + *(const int32_t *)(pc + info->table_offset);
        if (info->flags & OP_SWITCHES) {
            instruction.table = table;
        } else {
            instruction.input_count = table_count(table);
            instruction.listed_inputs = table_inputs(table);
        }
    }
    return instruction;
}

uint32_t instruction_target_count(const Instruction *instruction)
{
    return (op_infos[instruction->op].label_offset != 0) +
           (instruction->table ? table_count(instruction->table) : 0);
}

uint32_t instruction_target(const Instruction *instruction, const Site *site, uint32_t index)
{
    return index ? site->offset + (uint32_t)table_targets(instruction->table)[index - 1]
                 : instruction->target;
}
