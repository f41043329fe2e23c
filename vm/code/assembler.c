#include "vm/code/assembler.h"

#include <stdlib.h>
#include <string.h>

#include "vm/code/sequence.h"

#define CLEARING_STEP_BYTES 32

void *code_unpacked_call;

static uint32_t next_offset(const Assembler *a)
{
    return a->words.count * (uint32_t)sizeof(uint32_t);
}

Assembler assembler_begin(uint32_t site_count)
{
    uint32_t word_count = 4 * site_count;
    return (Assembler){.words = {xmalloc(word_count * sizeof(uint32_t)), 0, word_count},
                       .sites = {xmalloc(site_count * sizeof(Site)), 0, site_count}};
}

Label assembler_new_label(Assembler *a)
{
    VECTOR_PUSH(&a->labels, 0);
    return a->labels.count - 1;
}

void assembler_bind(Assembler *a, Label label)
{
    /* A site without size belongs to the code before the label, and needs a cell that jumps do not reach. */
    if (a->sites.count && op_has(a->sites.items[a->sites.count - 1].op, OP_EMPTY))
        assembler_emit(a, &(Instruction){OP_nop});
    a->labels.items[label] = next_offset(a);
}

uint8_t *assembler_last(const Assembler *a)
{
    return (uint8_t *)a->words.items + a->sites.items[a->sites.count - 1].offset;
}

/* A constant size clears most instructions with no call and no loop. */
static uint8_t *append_zeros(Assembler *a, unsigned size_bytes)
{
    while ((a->words.capacity - a->words.count) * sizeof(uint32_t) < size_bytes + CLEARING_STEP_BYTES)
        a->words.items = vector_grow(a->words.items, &a->words.capacity, sizeof(uint32_t));
    uint8_t *start = (uint8_t *)(a->words.items + a->words.count);
    memset(start, 0, CLEARING_STEP_BYTES);
    if (unlikely(size_bytes > CLEARING_STEP_BYTES))
        memset(start, 0, size_bytes);
    a->words.count += size_bytes / sizeof(uint32_t);
    return start;
}

/* Until assembler_finish, a label operand holds its Label and a table operand its index in `tables`. */
void assembler_emit(Assembler *a, const Instruction *instruction)
{
    Op op = instruction->op;
    if (op_has(op, OP_VARIADIC))
        op = op_with_arguments(op, instruction->input_count);
    const OpInfo *info = &op_infos[op];
    const Input *inputs = instruction_inputs(instruction);
    Site site = {.offset = next_offset(a), .op = op, .bci = a->bci};
    if (info->flags & (OP_MAY_THROW | OP_DECLINES) || op == OP_exit || op == OP_assume)
        site.link = a->link;
    if (info->flags & OP_EMPTY && info->input_count)
        site.bci = inputs[0].slot;
    for (int i = 0; i < info->arguments; i++)
        site.ref_arguments |= inputs[i].is_ref << i;
    VECTOR_PUSH(&a->sites, site);
    if (!info->size)
        return;

    uint8_t *pc = append_zeros(a, info->size);
    *(uint32_t *)pc = op_cell(op);
    if (info->out_offset)
        *(uint16_t *)(pc + info->out_offset) = instruction->out;
    for (unsigned i = 0; i < info->input_count; i++)
        *(uint16_t *)(pc + info->input_offsets[i]) = inputs[i].slot;
    for (unsigned i = 0; i < info->immediate_count; i++)
        if (instruction->immediates[i])
            instruction_set_immediate(pc, op, i, instruction->immediates[i]);
    if (info->label_offset)
        *(uint32_t *)(pc + info->label_offset) = instruction->target;
    if (info->table_offset)
        *(uint32_t *)(pc + info->table_offset) = a->tables.count;
    if (info->arguments < 0) {
        VECTOR_PUSH(&a->tables, instruction->input_count);
        for (uint32_t i = 0; i < instruction->input_count; i++) {
            VECTOR_PUSH(&a->tables, 0);
            memcpy(&a->tables.items[a->tables.count - 1], &inputs[i], sizeof(Input));
        }
    }
}

uint32_t assembler_emit_switch(Assembler *a, const Instruction *instruction, const Label *targets,
                               const int32_t *keys, uint32_t count)
{
    assembler_emit(a, instruction);
    VECTOR_PUSH(&a->tables, count);
    uint32_t first = a->tables.count;
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(&a->tables, targets[i]);
    for (uint32_t i = 0; keys && i < count; i++)
        VECTOR_PUSH(&a->tables, (uint32_t)keys[i]);
    return first;
}

void assembler_emit_constant(Assembler *a, uint16_t slot, int64_t value)
{
    Instruction constant = {value == (int32_t)value ? OP_constant : OP_constant_wide, slot};
    IMMEDIATE(&constant, value) = value;
    assembler_emit(a, &constant);
}

void assembler_emit_move(Assembler *a, uint16_t to, uint16_t from)
{
    assembler_emit(a, &(Instruction){OP_move, to, 1, {{from}}});
}

void assembler_emit_jump(Assembler *a, Label target)
{
    assembler_emit(a, &(Instruction){OP_jump, .target = target});
}

static void fix_operands(const Assembler *a, Code *code, const Site *site)
{
    const OpInfo *info = &op_infos[site->op];
    uint8_t *pc = code->instructions + site->offset;
    if (info->flags & OP_CALL)
        ((uint16_t *)(pc + info->size))[-1] = (uint16_t)code->frame_slots;
    if (info->label_offset) {
        uint32_t *label = (uint32_t *)(pc + info->label_offset);
        *label = a->labels.items[*label] - site->offset;
    }
    if (info->table_offset) {
        uint32_t *operand = (uint32_t *)(pc + info->table_offset);
        *operand = next_offset(a) + *operand * (uint32_t)sizeof(uint32_t) - site->offset;
        uint32_t *table = (uint32_t *)(pc + *operand);
        for (uint32_t i = 1; info->flags & OP_SWITCHES && i <= table[0]; i++)
            table[i] = a->labels.items[table[i]] - site->offset;
    }
}

Code *assembler_finish(Assembler *a, Method *method, uint32_t frame_slots)
{
    size_t table_bytes = a->tables.count * sizeof(uint32_t), site_bytes = a->sites.count * sizeof(Site);
    size_t size_bytes = sizeof(Code) + next_offset(a) + table_bytes + CODE_PADDING_BYTES;
    Code *code = method_area_allocate_code(size_bytes);
    if (!code)
        return NULL;
    *code = (Code){.method = method,
                   .owner = method ? method_version(method)->layout.owner : REF_NULL,
                   .sites = memcpy(xmalloc(site_bytes), a->sites.items, site_bytes),
                   .pack_call = code_unpacked_call,
                   .size_bytes = (uint32_t)size_bytes,
                   .site_count = a->sites.count,
                   .frame_slots = frame_slots};
    memcpy(code->instructions, a->words.items, next_offset(a));
    if (table_bytes)
        memcpy(code->instructions + next_offset(a), a->tables.items, table_bytes);
    for (uint32_t i = 0; i < code->site_count; i++)
        fix_operands(a, code, &code->sites[i]);
    return code;
}

void assembler_release(Assembler *a)
{
    free(a->words.items);
    free(a->tables.items);
    free(a->sites.items);
    free(a->labels.items);
}

void code_free(Code *code)
{
    free(code->sites);
    free(code->catches);
    free(code->points);
    free((void *)code->scopes);
    free((void *)code->liveness);
    free((void *)code->reads);
    free((void *)code->lessons);
    method_area_free_code(code, code->size_bytes);
}

static bool is_read(const Move *moves, uint32_t count, uint16_t slot)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].from == slot && moves[i].to != slot)
            return true;
    return false;
}

uint32_t moves_order(Move *moves, uint32_t count, uint16_t scratch, Move *ordered)
{
    uint32_t done = 0;
    while (count) {
        uint32_t before = count;
        for (uint32_t i = count; i-- > 0;) {
            bool idle = moves[i].to == moves[i].from;
            if (!idle && is_read(moves, count, moves[i].to))
                continue;
            if (!idle)
                ordered[done++] = moves[i];
            moves[i] = moves[--count];
        }
        if (count == before) { /* Only cycles are left. */
            ordered[done++] = (Move){scratch, moves[0].from};
            moves[0].from = scratch;
        }
    }
    return done;
}
