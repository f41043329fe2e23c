/* Appends nodes to the present path, each with the state of the first-level frames that take over from it. */
#include "vm/code/passes.h"
#include "vm/decode/liveness.h"
#include "vm/optimize/build/builder.h"

#define HANDLER_BYTES 8

static bool inside_handler_range(const Code *code, uint32_t site)
{
    const Method *method = code->method;
    if (!code->catches || method->access & ACC_SYNCHRONIZED)
        return code->catches;
    MethodBody body = method_body(method);
    for (size_t i = 0; i < body.handler_count; i++)
        if (code->sites[site].bci >= read_u16(body.handlers + i * HANDLER_BYTES) &&
            code->sites[site].bci < read_u16(body.handlers + i * HANDLER_BYTES + 2))
            return true;
    return false;
}

LiveSet live_at(const Liveness *liveness, uint32_t site, Moment moment)
{
    const SiteLiveness *live = &liveness->sites[site];
    return moment == BEFORE ? live->before : moment == ACROSS ? live->across : live->thrown;
}

bool is_only_held(const Frame *frame, uint32_t site, Moment moment, uint32_t slot)
{
    return frame->liveness != frame->reads &&
           !slot_is_live(frame->reads, live_at(frame->reads, site, moment), slot);
}

/* For a site inside the range of a handler. One that cannot throw does not know its handlers. */
static bool is_handled(const Frame *frame, uint32_t site, uint32_t slot)
{
    return !frame->code->sites[site].link || passes.debuggable ||
           slot_is_live(frame->reads, live_at(frame->reads, site, THROWN), slot);
}

State *builder_capture(Builder *b, Moment moment)
{
    const Frame *frame = b->path->frame;
    LiveSet set = live_at(frame->liveness, b->site, moment);
    bool guarded = inside_handler_range(frame->code, b->site);
    uint32_t count = 0;
    for (LiveWalk live = live_slots(frame->liveness, set); live_walk_next(&live);)
        count++;
    State *state = graph_allocate(b->graph, 1, sizeof *state + count * sizeof(StateEntry));
    *state = (State){.caller = frame->caller_state, .code = frame->code, .site = b->site, .guarded = guarded};
    for (LiveWalk live = live_slots(frame->liveness, set); live_walk_next(&live);)
        if (b->path->slots[live.slot])
            state->entries[state->count++] = (StateEntry){b->path->slots[live.slot], (uint16_t)live.slot,
                                                          live.is_ref ? WIDTH_REF : WIDTH_I64,
                                                          is_only_held(frame, b->site, moment, live.slot),
                                                          guarded && is_handled(frame, b->site, live.slot)};
    return state;
}

State *builder_state_before(Builder *b)
{
    return builder_capture(b, BEFORE);
}

/* A frame that a running loop brought along keeps its locals up to here. That is needed only where the
 * program can notice a collection: after a call or a synchronising instruction, and in each round of a loop.
 */
void builder_hold_locals(Builder *b)
{
    if (!b->graph->entry_site)
        return;
    const Frame *root = b->path->frame;
    Node *const *slots = b->path->slots;
    uint32_t site = b->site;
    for (; root->caller; root = root->caller) {
        slots = root->caller_slots;
        site = root->call_site;
    }
    /* A local that is being assigned may share its slot with its next value. */
    Instruction instruction = instruction_read(root->code, &root->code->sites[site]);
    uint32_t assigned = op_infos[instruction.op].out_offset ? instruction.out : NO_SLOT;
    for (LiveWalk live = live_slots(root->liveness, live_at(root->liveness, site, ACROSS));
         live_walk_next(&live);) {
        if (!live.is_ref || live.slot == assigned || !slots[live.slot])
            continue;
        Node *hold = builder_node(b, OP_keep_alive, &slots[live.slot], 1);
        hold->only_holds = true;
        block_append(b->path->block, hold);
    }
}

Node *builder_node(Builder *b, Op op, Node *const *inputs, uint32_t count)
{
    Node *node = node_new(b->graph, op, count);
    for (uint32_t i = 0; i < count; i++)
        node->inputs[i] = inputs[i];
    node->scope = b->path->frame->scope;
    node->bci = b->path->frame->code->sites[b->site].bci;
    node->unguarded = !b->path->frame->handler_state && !inside_handler_range(b->path->frame->code, b->site);
    return node;
}

/* A debugger reads the locals from this. Where a frame may stand while others run, its objects must exist. */
static State *capture_for_debugger(Builder *b, const Node *node)
{
    State *state = builder_capture(b, BEFORE);
    state->guarded |= node_has(node, OP_CALL) || node->op == OP_monitor_enter;
    for (uint32_t i = 0; i < state->count; i++)
        state->entries[i].handled = state->guarded;
    return state;
}

Node *builder_append(Builder *b, Node *node)
{
    const Frame *frame = b->path->frame;
    if (node_has(node, OP_DECLINES))
        node->state = b->call_state;
    else if (passes.debuggable && (node_may_throw(node) || node->op == OP_monitor_enter))
        node->state = capture_for_debugger(b, node);
    else if (node_may_throw(node))
        node->state = frame->code->sites[b->site].link ? builder_capture(b, THROWN) : frame->handler_state;
    block_append(b->path->block, node);
    b->size += node->op != OP_exit && node->op != OP_assume;
    learn_effects(b, node);
    if (node_has(node, OP_CALL | OP_ORDERS))
        builder_hold_locals(b);
    if (node_has(node, OP_CALL | OP_ORDERS) || node->op == OP_assume)
        b->path->may_be_dropped = node->op != OP_assume;
    return node;
}

void builder_exit(Builder *b)
{
    Node *exit = builder_node(b, OP_exit, NULL, 0);
    exit->state = builder_state_before(b);
    builder_append(b, exit);
}
