#include "vm/pack/shape.h"

#include <string.h>

#include "runtime/frames/live_slots.h"
#include "vm/code/assembler.h"
#include "vm/code/instruction.h"
#include "vm/code/optimized.h"

#define WORD_BITS 32

/* The result is valid until the shape grows. */
static uint32_t *append(Shape *shape, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(shape, words ? ((const uint32_t *)words)[i] : 0);
    return shape->items + shape->count - count;
}

static uint32_t *append_slot_set(Shape *shape, const Code *code)
{
    return append(shape, NULL, (code->frame_slots + WORD_BITS - 1) / WORD_BITS);
}

static void add_slot(uint32_t *set, uint32_t slot)
{
    set[slot / WORD_BITS] |= 1U << slot % WORD_BITS;
}

static bool differs_between_runs(ImmediateName name)
{
    return name == IMMEDIATE_id || name == IMMEDIATE_mirror || name == IMMEDIATE_slot ||
           name == IMMEDIATE_address || name == IMMEDIATE_function || name == IMMEDIATE_method ||
           name == IMMEDIATE_target || name == IMMEDIATE_count;
}

static void append_instruction(Shape *shape, const Code *code, const Site *site, SiteNote note)
{
    const OpInfo *info = &op_infos[site->op];
    uint32_t *words = append(shape, code->instructions + site->offset, info->size / sizeof(uint32_t));
    words[0] = site->op | (site->link ? SHAPE_HAS_STATE : 0);
    for (unsigned i = 0; i < info->immediate_count; i++)
        if (differs_between_runs(info->immediate_names[i]) ||
            (note.hides_constant && i + 1 == info->immediate_count)) {
            instruction_set_immediate((const uint8_t *)words, site->op, i, 0);
            words[0] |= 1U << (SHAPE_HIDDEN_SHIFT + i);
        }
}

Shape shape_of(Code *code, const Plan *plan)
{
    const Liveness *liveness = engine_liveness(code);
    Shape shape = {0};
    uint32_t arguments = code->optimized->entry_site ? SHAPE_LOOP_ENTRY : code->method->argument_count;
    uint32_t count_at = 2, end_offset = 0;
    append(&shape, (uint32_t[]){code->frame_slots, arguments, 0}, count_at + 1);
    /* Sites without size are left out. What they keep alive counts for the instruction that follows them. */
    for (uint32_t i = 0, first = 0; i < code->site_count; i++) {
        const Site *site = &code->sites[i];
        if (op_has(site->op, OP_EMPTY))
            continue;
        append_instruction(&shape, code, site, plan->notes.items[i]);
        uint32_t *set = append_slot_set(&shape, code);
        for (LiveWalk live = live_slots(liveness, liveness->sites[first].before); live_walk_next(&live);)
            add_slot(set, live.slot);
        if (site->link) {
            set = append_slot_set(&shape, code);
            FOR_EACH_SLOT_READ (value, exit_state_of(code, site))
                add_slot(set, (uint32_t)value->bits);
        }
        shape.items[count_at]++;
        end_offset = site->offset + op_infos[site->op].size;
        first = i + 1;
    }
    size_t table_bytes = code->size_bytes - sizeof(Code) - CODE_PADDING_BYTES - end_offset;
    append(&shape, code->instructions + end_offset, table_bytes / sizeof(uint32_t));
    return shape;
}
