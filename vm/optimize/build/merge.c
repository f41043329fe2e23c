/* Where paths meet: the blocks that join them, and their phis. */
#include <assert.h>

#include "vm/code/passes.h"
#include "vm/decode/liveness.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"

static void add_phi_input(Builder *b, Node *phi, Node *value)
{
    phi->inputs = graph_grow(b->graph, (void *)phi->inputs, phi->input_count);
    phi->inputs[phi->input_count++] = value;
}

void builder_join(Builder *b, Path *path, Block *block)
{
    assert(!path->block->successor_count);
    b->path = path;
    block_jump(b->graph, path->block, block);
    path->block->last->unguarded = !path->frame->handler_state && !path->frame->code->catches;
    FOR_EACH_NODE (phi, block->phis)
        add_phi_input(b, phi, builder_slot_value(b, (uint16_t)phi->variable));
}

static void add_phis(Builder *b, const OutlineBlock *target, Block *block)
{
    const Frame *frame = target->waiting->frame;
    for (LiveWalk live = live_slots(frame->liveness, live_at(frame->liveness, target->first_site, BEFORE));
         live_walk_next(&live);) {
        uint32_t slot = live.slot;
        bool differs = target->is_header && (target->irreducible || bit_test(target->written, slot));
        for (const Path *path = target->waiting->next; path; path = path->next)
            differs |= path->slots[slot] != target->waiting->slots[slot];
        if (!differs)
            continue;
        Node *phi = node_new_phi(b->graph, block);
        phi->variable = slot;
        phi->only_holds = is_only_held(frame, target->first_site, BEFORE, slot);
    }
}

Path *builder_merge(Builder *b, OutlineBlock *target)
{
    Path *merged = target->waiting;
    if (!merged->next && !target->is_header)
        return merged;
    Block *dominator = merged->block;
    for (const Path *path = merged->next; path; path = path->next)
        dominator = common_dominator(dominator, path->block);
    /* The other ways into an irreducible loop are not known yet, so nothing that was learnt holds in it. */
    Block *block = block_new(b->graph, target->irreducible ? b->graph->entry : dominator, 0);
    block->irreducible = target->irreducible;
    if (target->is_header && !target->irreducible) {
        b->path = merged;
        b->site = target->first_site;
        if (!merged->next && passes.on[PASS_HOIST] && !builder_distrusts(b, merged->frame->code, b->site)) {
            block->entry_mark = builder_node(b, OP_assume, NULL, 0);
            block->entry_mark->state = builder_state_before(b);
            block_append(merged->block, block->entry_mark);
        }
    }
    add_phis(b, target, block);
    for (Path *path = merged; path; path = path->next) {
        builder_select(b, path);
        builder_join(b, path, block);
        for (Node *phi = block->phis; phi && !target->is_header; phi = phi->next) {
            Type type = type_of(b, phi->inputs[phi->input_count - 1]);
            phi->type = path == merged ? type : type_meet(phi->type, type);
        }
        block->frequency += path->frequency;
        merged->may_be_dropped |= path->may_be_dropped;
        if (path->assumed_below < merged->assumed_below)
            merged->assumed_below = path->assumed_below;
        merge_memory(b, merged, path);
    }
    FOR_EACH_NODE (phi, block->phis)
        merged->slots[phi->variable] = phi;
    merged->block = block;
    b->path = merged;
    if (target->is_header) {
        target->merged = block;
        b->graph->met_loop = true;
        forget_memory(b);
        if (target->irreducible)
            merged->assumed_below = 0;
        int64_t count = plan_run_count(b->graph->plan, merged->frame->code, target->first_site);
        if (count >= 0)
            block->frequency = (float)count * merged->frame->scale;
    }
    merged->frequency = block->frequency;
    return merged;
}
