#include "vm/decode/liveness.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/util.h"
#include "vm/code/instruction.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/decode/held_locals.h"
#include "vm/decode/set_flow.h"

/* What is read to rebuild first-level frames. */
static LiveSet add_exit_state(LiveSets *sets, LiveSet set, const ExitState *state)
{
    FOR_EACH_SLOT_READ (value, state)
        set = live_set_add(sets, set, (uint16_t)value->bits,
                           value->source == SOURCE_REF_SLOT ? SLOT_LIVE_REF : SLOT_LIVE);
    return set;
}

static LiveSet add_inputs(LiveSets *sets, LiveSet set, const Instruction *instruction, LiveSet after)
{
    const Input *inputs = instruction_inputs(instruction);
    /* A move has no type of its own: its source is whatever its result is. */
    if (instruction->op == OP_move)
        return live_set_add(sets, set, inputs[0].slot, live_set_get(sets, after, instruction->out));
    for (uint32_t i = 0; i < instruction->input_count; i++)
        set = live_set_add(sets, set, inputs[i].slot, inputs[i].is_ref ? SLOT_LIVE_REF : SLOT_LIVE);
    return set;
}

/* `held` counts as read by the site. */
static void update_site(SetFlow *flow, Liveness *liveness, uint32_t index, LiveSet held)
{
    const Code *code = flow->code;
    const Site *site = &code->sites[index];
    LiveSets *sets = flow->sets;
    SiteLiveness *live = &liveness->sites[index];
    Instruction instruction = instruction_read(code, site);
    LiveSet after = set_flow_incoming(flow, index), set = after;
    if (op_infos[instruction.op].out_offset)
        set = live_set_remove(sets, set, instruction.out);
    if (site->link && code->optimized) {
        set = add_exit_state(sets, set, exit_state_of(code, site));
    } else if (site->link) {
        live->thrown = set_flow_from_handlers(flow, site);
        set = live_set_union(sets, set, live->thrown);
    }
    /* A debugger may pop the callee's frame, and have the call made again. */
    if (unlikely(passes.debuggable) && !code->optimized && op_has(instruction.op, OP_CALL))
        set = add_inputs(sets, set, &instruction, after);
    live->across = set = live_set_union(sets, set, held);
    if (code->fallback_offset && op_has(instruction.op, OP_DECLINES))
        set = live_set_union(sets, set, liveness->sites[code_first_site(code, code->fallback_offset)].before);
    set = add_inputs(sets, set, &instruction, after);
    if (set == live->before)
        return;
    live->before = set;
    if (index > 0 && !op_has(atomic_load_explicit(&site[-1].op, memory_order_relaxed), OP_ENDS))
        set_flow_offer(flow, index - 1, set);
    set_flow_offer_along_edges(flow, index, set);
}

static Liveness *compute(const Code *code, bool holds_locals)
{
    size_t size_bytes = sizeof(Liveness) + code->site_count * sizeof(SiteLiveness);
    Liveness *liveness = xcalloc(1, size_bytes);
    LiveSets sets = live_sets_begin(code->frame_slots);
    AUTO_FREE LiveSet *held = holds_locals ? held_locals_find(code, &sets) : NULL;
    /* A debugger may ask for a native method's receiver until that returns. */
    bool holds_receiver = unlikely(passes.debuggable) && code->method &&
                          (code->method->access & (ACC_NATIVE | ACC_STATIC)) == ACC_NATIVE;
    LiveSet always = holds_receiver ? live_set_add(&sets, 0, 0, SLOT_LIVE_REF) : 0;
    SetFlow flow = set_flow_begin(code, &sets, FLOW_BACKWARD);
    for (uint32_t index; set_flow_next(&flow, &index);)
        update_site(&flow, liveness, index, held ? held[index] : always);
    set_flow_end(&flow);

    size_t pair_bytes = sets.pairs.count * sizeof(LivePair);
    if (pair_bytes) {
        liveness = xrealloc(liveness, size_bytes + pair_bytes);
        liveness->pairs = memcpy((char *)liveness + size_bytes, sets.pairs.items, pair_bytes);
    }
    liveness->height = sets.height;
    liveness->leaf_count = (code->frame_slots + LIVE_LEAF_SLOTS - 1) / LIVE_LEAF_SLOTS;
    live_sets_release(&sets);
    return liveness;
}

/* The acquire pairs with the exchange of the thread that computed it first. */
static const Liveness *compute_once(const Liveness *_Atomic *cache, const Code *code, bool holds_locals)
{
    const Liveness *known = atomic_load_explicit(cache, memory_order_acquire);
    if (known)
        return known;
    Liveness *computed = compute(code, holds_locals);
    if (atomic_compare_exchange_strong(cache, &known, computed))
        return computed;
    free(computed);
    return known;
}

const Liveness *engine_liveness(Code *code)
{
    return compute_once(&code->liveness, code,
                        !code->optimized && code->method && code->method->code_attribute);
}

const Liveness *liveness_of_reads(Code *code)
{
    return passes.debuggable ? engine_liveness(code) : compute_once(&code->reads, code, false);
}
