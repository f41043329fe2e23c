/* Sets flow backward through a graph whose nodes are the sites, and then the nodes of the tree of handlers.
 *
 * One sweep from the last site to the first settles all but loops and handlers. After it, the node that was
 * offered the largest set goes first, so that the others seldom have to grow more than once. */
#include "vm/engine/liveness.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/util.h"
#include "vm/engine/catches.h"
#include "vm/engine/instruction.h"
#include "vm/engine/live_sets.h"
#include "vm/opt/frame_state.h"

typedef struct {
    LiveSet incoming; /* From the sites that can follow a site; from the handlers at or above a tree node. */
    uint32_t first_edge; /* An index in Flow.edges plus 1, or 0. */
    bool stale;
} FlowNode;

/* Leads to a node that depends on this one. A site needs none to the site that falls into it. */
typedef struct {
    uint32_t node : 31;
    uint32_t is_incoming : 1; /* Otherwise that node fetches the set for itself. */
    uint32_t next;
} Edge;

typedef struct {
    const Code *code;
    Liveness *liveness;
    LiveSets sets;
    FlowNode *nodes;
    VECTOR(Edge) edges;
    uint32_t swept_from;
    VECTOR(uint64_t) queue; /* A binary heap of a set's size in the high half and a node in the low one. */
} Flow;

static uint32_t tree_node(const Flow *flow, uint32_t node)
{
    return flow->code->site_count + node;
}

static uint32_t leaf_node(const Flow *flow, const Site *site)
{
    return tree_node(flow, catch_tree_leaf(flow->code->catches, site->link));
}

static bool may_decline(const Code *code, Op op)
{
    return op_has(op, OP_DECLINES) && !code->optimized;
}

static void add_edge(Flow *flow, uint32_t from, uint32_t to, bool is_incoming)
{
    VECTOR_PUSH(&flow->edges, (Edge){to, is_incoming, flow->nodes[from].first_edge});
    flow->nodes[from].first_edge = flow->edges.count;
}

static void add_site_edges(Flow *flow, uint32_t index)
{
    const Code *code = flow->code;
    const Site *site = &code->sites[index];
    Op op = atomic_load_explicit(&site->op, memory_order_relaxed);
    if (site->link && code->catches)
        add_edge(flow, leaf_node(flow, site), index, false);
    if (may_decline(code, op))
        add_edge(flow, code_first_site(code, code->fallback_offset), index, false);
    if (!op_infos[op].label_offset)
        return;
    Instruction instruction = instruction_read(code, site);
    for (uint32_t i = instruction_target_count(&instruction); i-- > 0;)
        add_edge(flow, code_first_site(code, instruction_target(&instruction, site, i)), index, true);
}

static void add_handler_edges(Flow *flow, const Catches *catches)
{
    for (uint32_t node = 2; node < catch_tree_size(catches); node++)
        add_edge(flow, tree_node(flow, node / 2), tree_node(flow, node), true);
    for (const Catch *handler = catches->items; handler < catches->items + catches->count; handler++) {
        if (!handler->offset)
            continue;
        uint32_t site = code_first_site(flow->code, handler->offset), nodes[MAX_CATCH_NODES];
        for (unsigned i = catch_tree_nodes(catches, handler, nodes); i-- > 0;)
            add_edge(flow, site, tree_node(flow, nodes[i]), true);
    }
}

static void enqueue(Flow *flow, uint64_t item)
{
    VECTOR_PUSH(&flow->queue, item);
    uint64_t *heap = flow->queue.items;
    uint32_t at = flow->queue.count - 1;
    for (; at > 0 && heap[(at - 1) / 2] < item; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static uint32_t dequeue(Flow *flow)
{
    uint32_t count = --flow->queue.count, at = 0;
    uint64_t *heap = flow->queue.items, first = heap[0], last = heap[count];
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= last)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return (uint32_t)first;
}

static inline void offer(Flow *flow, uint32_t index, LiveSet set, bool is_incoming)
{
    FlowNode *node = &flow->nodes[index];
    if (is_incoming) {
        set = live_set_union(&flow->sets, node->incoming, set);
        if (set == node->incoming)
            return;
        node->incoming = set;
    }
    if (index >= flow->swept_from) {
        node->stale = true;
        enqueue(flow, (uint64_t)live_tree_size(flow->sets.height, set) << 32 | index);
    }
}

static inline void offer_along_edges(Flow *flow, uint32_t index, LiveSet set)
{
    for (uint32_t link = flow->nodes[index].first_edge; link;) {
        assert(link <= flow->edges.count);
        Edge edge = flow->edges.items[link - 1];
        offer(flow, edge.node, set, edge.is_incoming);
        link = edge.next;
    }
}

/* What is read to rebuild first-level frames. */
static LiveSet add_frame_state(LiveSets *sets, LiveSet set, const FrameState *state)
{
    for (; state; state = state->caller)
        for (const StateValue *value = state->values; value < state->values + state->count; value++)
            if (value->source == SOURCE_SLOT || value->source == SOURCE_REF_SLOT)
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

static void update_site(Flow *flow, uint32_t index)
{
    const Code *code = flow->code;
    const Site *site = &code->sites[index];
    LiveSets *sets = &flow->sets;
    SiteLiveness *live = &flow->liveness->sites[index];
    Instruction instruction = instruction_read(code, site);
    LiveSet after = flow->nodes[index].incoming, set = after;
    if (op_infos[instruction.op].out_offset)
        set = live_set_remove(sets, set, instruction.out);
    if (site->link && code->optimized) {
        set = add_frame_state(sets, set, frame_state_of(code, site));
    } else if (site->link) {
        live->thrown = flow->nodes[leaf_node(flow, site)].incoming;
        set = live_set_union(sets, set, live->thrown);
    }
    live->across = set;
    if (may_decline(code, instruction.op))
        set = live_set_union(sets, set,
                             flow->liveness->sites[code_first_site(code, code->fallback_offset)].before);
    set = add_inputs(sets, set, &instruction, after);
    if (set == live->before)
        return;
    live->before = set;
    if (index > 0 && !op_has(atomic_load_explicit(&site[-1].op, memory_order_relaxed), OP_ENDS))
        offer(flow, index - 1, set, true);
    offer_along_edges(flow, index, set);
}

static void solve(Flow *flow)
{
    while (flow->swept_from > 0)
        update_site(flow, --flow->swept_from);
    while (flow->queue.count) {
        uint32_t index = dequeue(flow);
        if (!flow->nodes[index].stale)
            continue;
        flow->nodes[index].stale = false;
        if (index < flow->code->site_count)
            update_site(flow, index);
        else
            offer_along_edges(flow, index, flow->nodes[index].incoming);
    }
}

static Liveness *compute(const Code *code)
{
    size_t size_bytes = sizeof(Liveness) + code->site_count * sizeof(SiteLiveness);
    AUTO_FREE FlowNode *nodes =
        xcalloc(code->site_count + (code->catches ? catch_tree_size(code->catches) : 0), sizeof *nodes);
    Flow flow = {code, xcalloc(1, size_bytes), live_sets_begin(code->frame_slots), nodes,
                 .swept_from = code->site_count};
    for (uint32_t i = 0; i < code->site_count; i++)
        add_site_edges(&flow, i);
    if (code->catches)
        add_handler_edges(&flow, code->catches);
    solve(&flow);

    Liveness *liveness = flow.liveness;
    size_t pair_bytes = flow.sets.pairs.count * sizeof(LivePair);
    if (pair_bytes) {
        liveness = xrealloc(liveness, size_bytes + pair_bytes);
        liveness->pairs = memcpy((char *)liveness + size_bytes, flow.sets.pairs.items, pair_bytes);
    }
    liveness->height = flow.sets.height;
    liveness->leaf_count = (code->frame_slots + LIVE_LEAF_SLOTS - 1) / LIVE_LEAF_SLOTS;
    live_sets_release(&flow.sets);
    free(flow.edges.items);
    free(flow.queue.items);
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
