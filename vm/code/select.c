/* Chooses the handler for each instruction, changing only cells.
 *
 * Other threads may be running the code. That is safe in first-level code because whichever handler runs an
 * instruction leaves the same slots and the same accumulator. In optimised code a handler may rely on the
 * form of the next, but the choice there never changes, unless the world is stopped. */
#include "vm/code/select.h"

#include <assert.h>
#include <stdlib.h>

#include "runtime/base/util.h"
#include "vm/code/census.h"
#include "vm/code/copies.h"
#include "vm/code/instruction.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/code/patch.h"
#include "vm/code/sequence.h"

/* Rough costs, in machine instructions. */
#define DISPATCH_COST 7
#define ACCUMULATOR_SAVING 2
#define HELD_SAVING 4
#define LEAN_SAVING 2

#define NO_HELD_SLOT (-1)

typedef struct {
    const Site *site;
    Form form; /* With every shortcut that is right here. A handler may take any part of them. */
    bool is_target, resolved;
    /* Of the best sequence that starts here. Its cost runs to the end of the straight code. */
    bool reads_accumulator, is_dispatched_to;
    uint32_t length;
    int32_t cost;
    uint16_t handler;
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
            steps[count++] = (Step){site, form_plain(site->op), targets[site->offset / sizeof(uint32_t)],
                                    site_is_resolved(code, site)};
    return count;
}

/* An accumulator holds the last result until something that may collect or call. A complete form that has no
 * result keeps only the integer one. An exit may resume first-level code anywhere, so there it holds only
 * what select_accumulator can find again. */
static void offer_accumulators(const Code *code, Step *steps, uint32_t count)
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

/* The register that holds an object lasts until a call or a collection. Only optimised code uses it, since an
 * exit may resume first-level code anywhere. */
static void offer_held_objects(const Code *code, Step *steps, uint32_t count)
{
    int32_t held = NO_HELD_SLOT;
    for (Step *step = steps; step < steps + count; step++) {
        const OpInfo *info = &op_infos[step->site->op];
        const uint8_t *pc = code->instructions + step->site->offset;
        if (step->is_target)
            held = NO_HELD_SLOT;
        if (info->flags & OP_HOLDS) {
            uint16_t slot = *(const uint16_t *)(pc + info->input_offsets[0]);
            if (slot == held && !(info->flags & OP_SELDOM))
                step->form = (step->form & FORM_ACCUMULATOR) == 1 ? form_plain(step->site->op) | FORM_HELD
                                                                  : step->form | FORM_HELD;
            held = slot;
        }
        if (info->flags & (OP_COLLECTS | OP_CALL | OP_CALLS_C | OP_OUTLINE | OP_ENDS) ||
            (info->out_offset && *(const uint16_t *)(pc + info->out_offset) == held))
            held = NO_HELD_SLOT;
    }
}

/* Whether the step could take all that it reads of that slot from an accumulator. */
static bool reads_only_accumulator(const Code *code, const Step *step, uint16_t slot)
{
    Instruction instruction = instruction_read(code, step->site);
    unsigned reads = 0;
    for (uint32_t i = 0; i < instruction.input_count; i++)
        reads += instruction_inputs(&instruction)[i].slot == slot;
    return step->form & FORM_ACCUMULATOR && reads == 1;
}

/* Every loop has a branch that goes backwards, so the others need not poll. */
static void offer_lean_forms(const Code *code, Step *steps, uint32_t count)
{
    for (Step *step = steps; step < steps + count; step++) {
        const OpInfo *info = &op_infos[step->site->op];
        const uint8_t *pc = code->instructions + step->site->offset;
        bool goes_forward = info->label_offset && !(info->flags & OP_SWITCHES) &&
                            *(const int32_t *)(pc + info->label_offset) > 0;
        bool is_transient =
            code->optimized && info->out_offset && !(info->flags & (OP_CALL | OP_OUTLINE)) &&
            code->optimized->hints[step->site - code->sites].is_transient &&
            reads_only_accumulator(code, step + 1, *(const uint16_t *)(pc + info->out_offset));
        if (goes_forward || is_transient)
            step->form |= FORM_LEAN;
    }
}

static bool is_part_of(Form form, Form whole)
{
    return form_op(form) == form_op(whole) && !(form & ~whole) &&
           (!(form & FORM_ACCUMULATOR) || !((form ^ whole) & FORM_ACCUMULATOR));
}

static bool skips_store(Form form)
{
    return form & FORM_LEAN && op_infos[form_op(form)].out_offset;
}

static int32_t saving(Form form)
{
    return (form & FORM_ACCUMULATOR ? ACCUMULATOR_SAVING : 0) + (form & FORM_HELD ? HELD_SAVING : 0) +
           (form & FORM_LEAN ? LEAN_SAVING : 0);
}

/* A sequence that covers the first `length` steps. */
typedef struct {
    const Sequence *sequence;
    uint32_t length;
    int32_t saving;
    bool reads_accumulator; /* Its first part does. */
} Start;

/* Tries every sequence that is longer than `start` and begins with it. */
static void try_sequences(Step *first, Start start)
{
    const Step *step = first + start.length;
    bool ends = op_has(form_op(step->form), OP_ENDS | OP_CALL);
    bool needs_accumulator = start.length && skips_store(start.sequence->last);
    const Sequence *child = &sequences[start.sequence->first_child];
    for (const Sequence *end = child + start.sequence->child_count; child < end && child->last <= step->form;
         child++) {
        if (!is_part_of(child->last, step->form) || (needs_accumulator && !(child->last & FORM_ACCUMULATOR)))
            continue;
        Start longer = {child, start.length + 1, start.saving + saving(child->last),
                        start.length ? start.reads_accumulator : child->last & FORM_ACCUMULATOR};
        int32_t cost = DISPATCH_COST - longer.saving + (ends ? 0 : step[1].cost);
        if (child->handler != NO_HANDLER && (!skips_store(child->last) || step[1].reads_accumulator) &&
            (cost < first->cost || (cost == first->cost && longer.length > first->length))) {
            first->handler = child->handler;
            first->length = longer.length;
            first->cost = cost;
            first->reads_accumulator = longer.reads_accumulator;
        }
        if (!ends && step[1].resolved && passes.on[PASS_FUSE])
            try_sequences(first, longer);
    }
}

/* Covers the code, from its end, with the cheapest sequences. The caller frees the steps. */
static Step *choose_handlers(const Code *code, uint32_t *count)
{
    Step *steps = xcalloc(code->site_count + 1, sizeof *steps);
    *count = list_steps(code, steps);
    if (passes.on[PASS_ACCUMULATE])
        offer_accumulators(code, steps, *count);
    if (passes.on[PASS_HOLD] && code->optimized)
        offer_held_objects(code, steps, *count);
    if (passes.on[PASS_LEAN])
        offer_lean_forms(code, steps, *count);
    for (Step *step = steps + *count; step-- > steps;) {
        step->cost = INT32_MAX;
        try_sequences(step, (Start){&sequences[form_op(step->form)]});
        assert(step->length);
    }
    return steps;
}

void select_handlers(Code *code)
{
    if (code->barred) /* Its cells are an agent's. */
        return;
    uint32_t count;
    AUTO_FREE Step *steps = choose_handlers(code, &count);
    CensusEntry *census = passes.census ? census_enrol(code) : NULL;
    for (const Step *step = steps + count; step-- > steps;) {
        if (census) {
            census[step->site - code->sites].form = step->form;
            census[step->site - code->sites].is_target = step->is_target;
        }
        if (step->resolved)
            cell_publish(code->instructions + step->site->offset,
                         census ? op_cell(OP_census) : handler_cell(step->handler));
    }
}

void select_copies(Code *code, unsigned heat)
{
    assert(engine_copies && !code->optimized->dropped && !code->optimized->superseded);
    uint32_t count;
    AUTO_FREE Step *steps = choose_handlers(code, &count);
    for (Step *step = steps; step < steps + count; step++) {
        if (step > steps && !step->is_dispatched_to && !step->is_target)
            continue;
        step[step->length].is_dispatched_to = true;
        if (code->optimized->hints[step->site - code->sites].heat >= heat && step->site->op != OP_probation)
            cell_publish(code->instructions + step->site->offset, copies_take_cell(step->handler));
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
