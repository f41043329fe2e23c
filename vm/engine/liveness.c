#include "vm/engine/liveness.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/util.h"
#include "vm/engine/instruction.h"
#include "vm/opt/frame_state.h"

typedef struct {
    const Code *code;
    const Liveness *liveness;
    uint64_t *slots, *refs;
    bool looked_back; /* At a site that the backward sweep has not reached yet. */
} Flow;

static void add_slot(Flow *flow, uint16_t slot, bool is_ref)
{
    bit_set(flow->slots, slot);
    if (is_ref)
        bit_set(flow->refs, slot);
}

static void add_site(Flow *flow, uint32_t site)
{
    const uint64_t *slots = liveness_row(flow->liveness, site, LIVE_SLOTS);
    const uint64_t *refs = liveness_row(flow->liveness, site, LIVE_REFS);
    for (uint32_t i = 0; i < flow->liveness->words; i++) {
        flow->slots[i] |= slots[i];
        flow->refs[i] |= refs[i];
    }
}

static void add_target(Flow *flow, const Site *from, uint32_t offset)
{
    flow->looked_back |= offset <= from->offset;
    add_site(flow, code_first_site(flow->code, offset));
}

static void clear(Flow *flow)
{
    for (uint32_t i = 0; i < flow->liveness->words; i++)
        flow->slots[i] = flow->refs[i] = 0;
}

static void add_successors(Flow *flow, const Site *site, const Instruction *instruction)
{
    if (!op_has(instruction->op, OP_ENDS))
        add_site(flow, (uint32_t)(site - flow->code->sites) + 1);
    for (uint32_t i = instruction_target_count(instruction); i-- > 0;)
        add_target(flow, site, instruction_target(instruction, site, i));
}

static void remove_result(Flow *flow, const Instruction *instruction)
{
    if (op_infos[instruction->op].out_offset) {
        bit_clear(flow->slots, instruction->out);
        bit_clear(flow->refs, instruction->out);
    }
}

/* What is read if the site does not finish: by handlers, or to rebuild first-level frames. */
static void add_escapes(Flow *flow, const Site *site)
{
    const Code *code = flow->code;
    if (!site->link)
        return;
    if (!code->optimized) {
        for (const Catch *handler = &code->catches[site->link]; handler->offset; handler++)
            add_target(flow, site, handler->offset);
        return;
    }
    for (const FrameState *state = frame_state_of(code, site); state; state = state->caller)
        for (const StateValue *value = state->values; value < state->values + state->count; value++)
            if (value->source == SOURCE_SLOT || value->source == SOURCE_REF_SLOT)
                add_slot(flow, (uint16_t)value->bits, value->source == SOURCE_REF_SLOT);
}

void liveness_across(const Code *code, const Liveness *liveness, uint32_t site, bool throwing,
                     uint64_t *slots, uint64_t *refs)
{
    Flow flow = {code, liveness, slots, refs};
    clear(&flow);
    if (!throwing) {
        Instruction instruction = instruction_read(code, &code->sites[site]);
        add_successors(&flow, &code->sites[site], &instruction);
        remove_result(&flow, &instruction);
    }
    add_escapes(&flow, &code->sites[site]);
}

static bool update_row(const Flow *flow, uint32_t site, LiveRow which, const uint64_t *bits)
{
    uint64_t *row = (uint64_t *)liveness_row(flow->liveness, site, which), differences = 0;
    for (uint32_t i = 0; i < flow->liveness->words; i++) {
        differences |= row[i] ^ bits[i];
        row[i] = bits[i];
    }
    return differences;
}

/* Returns whether the site's rows grew. */
static bool update_site(Flow *flow, uint32_t index)
{
    const Code *code = flow->code;
    const Site *site = &code->sites[index];
    Instruction instruction = instruction_read(code, site);
    clear(flow);
    add_successors(flow, site, &instruction);
    /* A move has no type of its own: its source is whatever its result is. */
    bool moves = instruction.op == OP_move;
    bool reads = !moves || bit_test(flow->slots, instruction.out);
    bool moves_ref = moves && bit_test(flow->refs, instruction.out);
    remove_result(flow, &instruction);
    add_escapes(flow, site);
    update_row(flow, index, LIVE_REFS_ACROSS, flow->refs);
    if (op_has(instruction.op, OP_DECLINES) && !code->optimized)
        add_target(flow, site, code->fallback_offset);
    const Input *inputs = instruction_inputs(&instruction);
    for (uint32_t i = 0; reads && i < instruction.input_count; i++)
        add_slot(flow, inputs[i].slot, inputs[i].is_ref || moves_ref);
    bool grew = update_row(flow, index, LIVE_SLOTS, flow->slots);
    return update_row(flow, index, LIVE_REFS, flow->refs) || grew;
}

static Liveness *compute(const Code *code)
{
    uint32_t words = (code->frame_slots + 63) / 64;
    size_t row_bytes = words * sizeof(uint64_t);
    Liveness *liveness = xcalloc(1, sizeof(Liveness) + row_bytes * LIVE_ROW_COUNT * code->site_count);
    liveness->words = words;
    AUTO_FREE uint64_t *scratch = xcalloc(2, row_bytes);
    Flow flow = {code, liveness, scratch, scratch + words};
    for (bool again = true; again; again &= flow.looked_back) {
        again = false;
        for (uint32_t i = code->site_count; i-- > 0;)
            again |= update_site(&flow, i);
    }
    return liveness;
}

const Liveness *engine_liveness(Code *code)
{
    const Liveness *known = atomic_load_explicit(&code->liveness, memory_order_acquire);
    if (known)
        return known;
    Liveness *computed = compute(code);
    if (atomic_compare_exchange_strong(&code->liveness, &known, computed))
        return computed;
    free(computed);
    return known;
}
