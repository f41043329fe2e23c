/* Chooses the handler for each instruction of optimised code, changing only cells. */
#include <stdlib.h>

#include "vm/engine/instruction.h"
#include "vm/engine/passes.h"
#include "vm/engine/sequence.h"
#include "vm/opt/census.h"
#include "vm/opt/optimizer.h"

/* The share of the count that makes a method hot at which an instruction deserves a handler of its own. */
#define COPY_FREQUENCY 0.5F

typedef struct {
    const Site *site;
    Form form;
    bool is_target;
    bool reached;                /* By a dispatch, and not only from inside a fused handler. */
    uint32_t length, dispatches; /* Of the best sequence that starts here, and from here to the end. */
    const Sequence *sequence;
} Step;

static Kind accumulator_of(Kind kind)
{
    return kind == KIND_F32 || kind == KIND_F64 ? kind : KIND_ANY;
}

static uint32_t list_steps(const Code *code, Step *steps)
{
    AUTO_FREE bool *targets = xcalloc(code->site_count, sizeof(bool));
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++) {
        if (!op_infos[site->op].label_offset)
            continue;
        Instruction instruction = instruction_read(code, site);
        for (uint32_t i = instruction_target_count(&instruction); i-- > 0;)
            targets[code_site_at(code, code->instructions + instruction_target(&instruction, site, i)) -
                    code->sites] = true;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < code->site_count; i++)
        if (!op_has(code->sites[i].op, OP_EMPTY))
            steps[count++] = (Step){&code->sites[i], op_infos[code->sites[i].op].first_form, targets[i]};
    return count;
}

/* An accumulator holds the last result until something that may collect or call. A complete form that has no
 * result keeps only the integer one. */
static void choose_forms(const Code *code, Step *steps, uint32_t count)
{
    Kind held = KIND_NONE;
    uint16_t held_slot = 0;
    for (Step *step = steps; step < steps + count; step++) {
        Instruction instruction = instruction_read(code, step->site);
        const OpInfo *info = &op_infos[instruction.op];
        if (step->is_target)
            held = KIND_NONE;
        for (unsigned i = 0; i < info->accumulator_inputs; i++)
            if (instruction.fixed_inputs[i].slot == held_slot &&
                accumulator_of(info->input_kinds[i]) == held) {
                step->form += i + 1;
                break;
            }
        if (info->out_offset) {
            held = accumulator_of(info->out_kind);
            held_slot = instruction.out;
        } else if (held != KIND_ANY || info->flags & (OP_COLLECTS | OP_ENDS)) {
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
    if (sequence->handler_count &&
        (dispatches < step->dispatches || (dispatches == step->dispatches && length > step->length))) {
        step->sequence = sequence;
        step->length = length;
        step->dispatches = dispatches;
    }
    if (ends || !passes.on[PASS_FUSE])
        return;
    Form forms[] = {step[length].form, op_infos[step[length].site->op].first_form};
    for (int i = 0; i < 1 + (forms[0] != forms[1]); i++) {
        const Sequence *longer = sequence_extend(sequence, forms[i]);
        if (longer)
            try_sequence(step, longer, length + 1);
    }
}

/* Covers the code with as few sequences as possible. */
static void choose_sequences(Step *steps, uint32_t count)
{
    for (Step *step = steps + count; step-- > steps;) {
        Form plain = op_infos[step->site->op].first_form;
        step->dispatches = UINT32_MAX;
        try_sequence(step, &sequences[step->form], 1);
        if (step->form != plain)
            try_sequence(step, &sequences[plain], 1);
    }
}

/* Each copy goes to one instruction for good, and the rest share the original. Called under the tier lock. */
static uint32_t take_handler(const Sequence *sequence, bool hot)
{
    static uint16_t *copies_taken;
    if (!copies_taken)
        copies_taken = xcalloc(sequence_count, sizeof *copies_taken);
    uint16_t *taken = &copies_taken[sequence - sequences];
    return sequence->first_handler + (hot && *taken + 1 < sequence->handler_count ? ++*taken : 0);
}

void select_handlers(Code *code)
{
    AUTO_FREE Step *steps = xcalloc(code->site_count + 1, sizeof *steps);
    uint32_t count = list_steps(code, steps);
    if (passes.on[PASS_ACCUMULATE])
        choose_forms(code, steps, count);
    choose_sequences(steps, count);
    if (passes.census)
        census_enrol(code);
    steps[0].reached = true;
    for (Step *step = steps; step < steps + count; step++) {
        uint32_t site = (uint32_t)(step->site - code->sites);
        bool reached = step->reached || step->is_target;
        step[step->length].reached |= reached;
        bool hot = reached && passes.on[PASS_COPIES] &&
                   code->optimized->frequencies[site] >= COPY_FREQUENCY * (float)optimizer_hot_count();
        cell_publish(code->instructions + step->site->offset,
                     passes.census ? op_cell(OP_census) : handler_cell(take_handler(step->sequence, hot)));
        if (passes.census)
            code->optimized->census[site] = (CensusEntry){step->form, step->is_target};
    }
    free(code->optimized->frequencies);
    code->optimized->frequencies = NULL;
}
