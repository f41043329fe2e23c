#include "vm/engine/instruction.h"

#include <stdlib.h>
#include <string.h>

static int64_t read_immediate(const uint8_t *at, int size)
{
    int64_t wide;
    switch (size) {
    case 2:
        return *(const uint16_t *)at;
    case -2:
        return *(const int16_t *)at;
    case 4:
        return __atomic_load_n((const uint32_t *)at, __ATOMIC_RELAXED);
    case -4:
        return *(const int32_t *)at;
    default:
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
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

Instruction instruction_read(const Code *code, const Site *site)
{
    Op op = atomic_load_explicit(&site->op, memory_order_acquire);
    const OpInfo *info = &op_infos[op];
    const uint8_t *pc = code->instructions + site->offset;
    Instruction instruction = {.op = op, .input_count = info->input_count};
    if (info->flags & OP_EMPTY) {
        instruction.fixed_inputs[0] = (Input){site->bci, true};
        return instruction;
    }
    if (info->out_offset)
        instruction.out = *(const uint16_t *)(pc + info->out_offset);
    for (unsigned i = 0; i < info->input_count; i++)
        instruction.fixed_inputs[i] =
            (Input){*(const uint16_t *)(pc + info->input_offsets[i]),
                    info->input_kinds[i] == KIND_REF || (site->ref_arguments >> i & 1)};
    for (unsigned i = 0; i < info->immediate_count; i++)
        instruction.immediates[i] = read_immediate(pc + info->immediate_offsets[i], info->immediate_sizes[i]);
    if (info->label_offset)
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
