#include "vm/decode/state.h"

/* A store to a local looks at no more entries than this. */
#define MAX_ENTRIES_SEARCHED 32

static uint32_t home_of(const Decoder *d, uint32_t depth)
{
    if (unlikely(depth >= WINDOW_SLOTS) && d->window)
        depth -= WINDOW_SLOTS;
    return d->first_stack_slot + depth;
}

uint16_t stack_home(Decoder *d, uint32_t depth)
{
    uint32_t slot = home_of(d, depth);
    if (slot >= d->slot_count)
        d->slot_count = slot + 1;
    return (uint16_t)slot;
}

static void push(Decoder *d, StackEntry entry, unsigned width)
{
    if (d->depth < d->away_start)
        d->away_start = d->depth;
    if (d->depth + width > d->away_end)
        d->away_end = d->depth + width;
    if (width > 0)
        d->stack[d->depth++] = entry;
    if (width > 1)
        d->stack[d->depth++] = (StackEntry){ENTRY_FILLER};
}

void stack_push_slot(Decoder *d, uint32_t slot, unsigned width)
{
    push(d, (StackEntry){ENTRY_SLOT, .slot = slot}, width);
}

void stack_push_constant(Decoder *d, int64_t value, unsigned width)
{
    push(d, (StackEntry){ENTRY_CONSTANT, .constant = value}, width);
}

static void copy_entry(Decoder *d, uint16_t to, const StackEntry *entry)
{
    if (entry->kind == ENTRY_CONSTANT)
        assembler_emit_constant(&d->assembler, to, entry->constant);
    else if (entry->kind == ENTRY_SLOT && entry->slot != to)
        assembler_emit_move(&d->assembler, to, (uint16_t)entry->slot);
    else
        return;
    d->result_is_last = false;
}

static void bring_home(Decoder *d, uint32_t depth)
{
    uint16_t home = stack_home(d, depth);
    copy_entry(d, home, &d->stack[depth]);
    d->stack[depth] = (StackEntry){ENTRY_SLOT, .slot = home};
}

uint16_t stack_slot(Decoder *d, uint32_t depth)
{
    if (d->stack[depth].kind != ENTRY_SLOT)
        bring_home(d, depth);
    return (uint16_t)d->stack[depth].slot;
}

void stack_flush(Decoder *d)
{
    if (unlikely(d->window))
        window_note_types(d);
    for (; d->away_start < d->depth; d->away_start++)
        bring_home(d, d->away_start);
    if (unlikely(d->window))
        window_slide(d);
}

static void fill_with_homes(Decoder *d, uint32_t start, uint32_t end)
{
    for (uint32_t depth = start; depth < end; depth++)
        d->stack[depth] = (StackEntry){ENTRY_SLOT, .slot = home_of(d, depth)};
}

void stack_reset(Decoder *d, uint32_t depth)
{
    fill_with_homes(d, d->away_start, d->away_end);
    fill_with_homes(d, d->stack_filled, depth);
    if (depth > d->stack_filled)
        d->stack_filled = depth;
    d->away_start = UINT32_MAX;
    d->away_end = 0;
    d->depth = depth;
    d->result_is_last = false;
}

void stack_release_local(Decoder *d, uint32_t slot)
{
    if (d->away_start < d->depth && d->depth - d->away_start > MAX_ENTRIES_SEARCHED)
        stack_flush(d);
    for (uint32_t depth = d->away_start; depth < d->depth; depth++)
        if (d->stack[depth].kind == ENTRY_SLOT && d->stack[depth].slot == slot)
            bring_home(d, depth);
}

void stack_store_local(Decoder *d, uint32_t slot, unsigned width)
{
    d->depth -= width;
    const StackEntry *entry = &d->stack[d->depth];
    stack_release_local(d, slot);
    Assembler *a = &d->assembler;
    if (d->result_is_last && entry->kind == ENTRY_SLOT && entry->slot == stack_home(d, d->depth)) {
        uint16_t *out =
            (uint16_t *)(assembler_last(a) + op_infos[a->sites.items[a->sites.count - 1].op].out_offset);
        if (*out == entry->slot) {
            *out = (uint16_t)slot;
            d->result_is_last = false;
            return;
        }
    }
    copy_entry(d, (uint16_t)slot, entry);
}

void stack_shuffle(Decoder *d, unsigned count, const char *order)
{
    d->depth -= count;
    uint32_t first_home = stack_home(d, d->depth);
    StackEntry popped[MAX_SHUFFLE];
    for (unsigned i = 0; i < count; i++)
        popped[i] = d->stack[d->depth + i];

    /* A value that lived among the popped entries goes to the home of the lowest entry that now holds it. */
    Move moves[MAX_SHUFFLE], ordered[2 * MAX_SHUFFLE];
    uint32_t move_count = 0;
    for (; *order; order++) {
        StackEntry entry = popped[*order - '0'];
        if (entry.kind == ENTRY_SLOT && (entry.slot >= first_home || d->window)) {
            uint32_t i = 0;
            while (i < move_count && moves[i].from != entry.slot)
                i++;
            if (i == move_count)
                moves[move_count++] = (Move){stack_home(d, d->depth), (uint16_t)entry.slot};
            entry.slot = moves[i].to;
        }
        push(d, entry, 1);
    }
    move_count = moves_order(moves, move_count, stack_home(d, d->depth), ordered);
    for (uint32_t i = 0; i < move_count; i++)
        copy_entry(d, ordered[i].to, &(StackEntry){ENTRY_SLOT, .slot = ordered[i].from});
}

static unsigned kind_width(Kind kind)
{
    return kind == KIND_NONE ? 0 : kind == KIND_I64 || kind == KIND_F64 ? 2 : 1;
}

static bool fits(const Decoder *d, Op op, uint32_t depth)
{
    return d->stack[depth].kind == ENTRY_CONSTANT && op_constant_fits(op, d->stack[depth].constant);
}

void stack_apply(Decoder *d, Instruction instruction)
{
    const OpInfo *info = &op_infos[instruction.op];
    uint32_t depths[MAX_FIXED_ARGUMENTS] = {0};
    for (unsigned i = info->input_count; i-- > 0;)
        depths[i] = d->depth -= kind_width(info->input_kinds[i]);
    if (info->swapped && fits(d, info->swapped, depths[0])) {
        instruction.op = info->swapped;
        info = &op_infos[instruction.op];
        depths[0] = depths[1];
        depths[1] = d->depth;
    }
    for (unsigned i = 0; i < info->input_count; i++) {
        if (i == info->constant_input && fits(d, instruction.op, depths[i])) {
            instruction.immediates[info->immediate_count] = d->stack[depths[i]].constant;
            instruction.op = info->constant_form;
        } else {
            instruction.fixed_inputs[instruction.input_count++].slot = stack_slot(d, depths[i]);
        }
    }
    if (info->label_offset)
        stack_flush(d);
    instruction.out = stack_home(d, d->depth);
    decoder_emit(d, &instruction);
    stack_push_slot(d, instruction.out, kind_width(info->out_kind));
}
