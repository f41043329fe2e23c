/* Chooses the handler for each instruction, changing only cells.
 *
 * Other threads may be running the code. That is safe because whichever handler runs an instruction leaves
 * the same slots and the same accumulator. */
#include "vm/code/select.h"

#include <stdlib.h>

#include "runtime/base/util.h"
#include "vm/code/census.h"
#include "vm/code/instruction.h"
#include "vm/code/passes.h"
#include "vm/code/patch.h"
#include "vm/code/sequence.h"

typedef struct {
    const Site *site;
    Form form;
    bool is_target, resolved;
    uint32_t length, dispatches; /* Of the best sequence that starts here, and from here to the end. */
    const Sequence *sequence;
} Step;

static Kind accumulator_of(Kind kind)
{
    return kind == KIND_F32 || kind == KIND_F64 ? kind : KIND_ANY;
}

static uint32_t list_steps(const Code *code, Step *steps)
{
    AUTO_FREE bool *targets = xcalloc(code->size_bytes / sizeof(uint32_t), sizeof(bool));
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++) {
        if (!op_infos[site->op].label_offset)
            continue;
        Instruction instruction = instruction_read(code, site);
        for (uint32_t i = instruction_target_count(&instruction); i-- > 0;)
            targets[instruction_target(&instruction, site, i) / sizeof(uint32_t)] = true;
    }
    uint32_t count = 0;
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++)
        if (!op_has(site->op, OP_EMPTY))
            steps[count++] = (Step){site, op_infos[site->op].first_form,
                                    targets[site->offset / sizeof(uint32_t)], site_is_resolved(code, site)};
    return count;
}

/* An accumulator holds the last result until something that may collect or call. A complete form that has no
 * result keeps only the integer one. An exit may resume first-level code anywhere, so there it holds only
 * what select_accumulator can find again. */
static void choose_forms(const Code *code, Step *steps, uint32_t count)
{
    Kind held = KIND_NONE;
    uint16_t held_slot = 0;
    for (Step *step = steps; step < steps + count; step++) {
        const OpInfo *info = &op_infos[step->site->op];
        const uint8_t *pc = code->instructions + step->site->offset;
        if (step->is_target)
            held = KIND_NONE;
        for (unsigned i = 0; held != KIND_NONE && i < info->accumulator_inputs; i++)
            if (*(const uint16_t *)(pc + info->input_offsets[i]) == held_slot &&
                accumulator_of(info->input_kinds[i]) == held) {
                step->form += i + 1;
                break;
            }
        if (info->out_offset) {
            held = accumulator_of(info->out_kind);
            held_slot = *(const uint16_t *)(pc + info->out_offset);
        } else if (held != KIND_ANY || info->flags & (OP_COLLECTS | OP_ENDS) || !code->optimized) {
            held = KIND_NONE;
        }
    }
}

/* Tries every sequence that starts with `sequence`, which covers `length` steps. An accumulator is only a
 * cache, so a part may also be a form that reads the slot; on a tie, the first that is tried wins. */
static void try_sequence(Step *step, const Sequence *sequence, uint32_t length)
{
    bool ends = op_has(step[length - 1].site->op, OP_ENDS | OP_CALL);
    uint32_t dispatches = 1 + (ends ? 0 : step[length].dispatches);
    bool better = dispatches < step->dispatches || (dispatches == step->dispatches && length > step->length);
    if (sequence->handler != NO_HANDLER && better) {
        step->sequence = sequence;
        step->length = length;
        step->dispatches = dispatches;
    }
    if (ends || !sequence->child_count || !step[length].resolved || !passes.on[PASS_FUSE])
        return;
    Form forms[] = {step[length].form, op_infos[step[length].site->op].first_form};
    for (size_t i = forms[0] == forms[1]; i < COUNT_OF(forms); i++) {
        const Sequence *longer = sequence_extend(sequence, forms[i]);
        if (longer)
            try_sequence(step, longer, length + 1);
    }
}

void select_handlers(Code *code)
{
    if (code->barred) /* Its cells are an agent's. */
        return;
    AUTO_FREE Step *steps = xcalloc(code->site_count + 1, sizeof *steps);
    uint32_t count = list_steps(code, steps);
    if (passes.on[PASS_ACCUMULATE])
        choose_forms(code, steps, count);
    CensusEntry *census = passes.census ? census_enrol(code) : NULL;
    /* Covers the code, from its end, with as few sequences as possible. */
    for (Step *step = steps + count; step-- > steps;) {
        Form plain = op_infos[step->site->op].first_form;
        step->sequence = &sequences[step->form];
        step->dispatches = UINT32_MAX;
        try_sequence(step, &sequences[step->form], 1);
        if (step->form != plain)
            try_sequence(step, &sequences[plain], 1);
        if (census) {
            census[step->site - code->sites].form = step->form;
            census[step->site - code->sites].is_target = step->is_target;
        }
        if (step->resolved)
            cell_publish(code->instructions + step->site->offset,
                         census ? op_cell(OP_census) : handler_cell(step->sequence->handler));
    }
}

uint64_t select_accumulator(const Thread *t)
{
    const Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    while (site-- > code->sites)
        if (!op_has(site->op, OP_EMPTY))
            return op_infos[site->op].out_offset ? t->java_stack.fp[instruction_read(code, site).out].bits
                                                 : 0;
    return 0;
}
