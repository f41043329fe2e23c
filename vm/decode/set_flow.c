#include "vm/decode/set_flow.h"

#include <assert.h>
#include <stdlib.h>

#include "vm/code/catches.h"
#include "vm/code/instruction.h"

typedef struct FlowEdge {
    uint32_t node : 31;
    uint32_t carries_set : 1;
    uint32_t next;
} FlowEdge;

static uint32_t tree_node(const SetFlow *flow, uint32_t node)
{
    return flow->code->site_count + node;
}

static uint32_t leaf_node(const SetFlow *flow, const Site *site)
{
    return tree_node(flow, catch_tree_leaf(flow->code->catches, site->link));
}

/* Control passes from `from` to `to`. */
static void add_edge(SetFlow *flow, uint32_t from, uint32_t to, bool bypasses_result)
{
    bool forward = flow->direction == FLOW_FORWARD;
    FlowNode *source = &flow->nodes[forward ? from : to];
    VECTOR_PUSH(&flow->edges,
                (FlowEdge){forward ? to : from, forward || !bypasses_result, source->first_edge});
    source->first_edge = flow->edges.count;
}

static void add_site_edges(SetFlow *flow, uint32_t index)
{
    const Code *code = flow->code;
    const Site *site = &code->sites[index];
    Op op = atomic_load_explicit(&site->op, memory_order_relaxed);
    if (site->link && code->catches)
        add_edge(flow, index, leaf_node(flow, site), true);
    if (code->fallback_offset && op_has(op, OP_DECLINES))
        add_edge(flow, index, code_first_site(code, code->fallback_offset), true);
    if (!op_infos[op].label_offset)
        return;
    Instruction instruction = instruction_read(code, site);
    for (uint32_t i = instruction_target_count(&instruction); i-- > 0;)
        add_edge(flow, index, code_first_site(code, instruction_target(&instruction, site, i)), false);
}

static void add_handler_edges(SetFlow *flow, const Catches *catches)
{
    for (uint32_t node = 2; node < catch_tree_size(catches); node++)
        add_edge(flow, tree_node(flow, node), tree_node(flow, node / 2), false);
    for (const Catch *handler = catches->items; handler < catches->items + catches->count; handler++) {
        if (!handler->offset)
            continue;
        uint32_t site = code_first_site(flow->code, handler->offset), nodes[MAX_CATCH_NODES];
        for (unsigned i = catch_tree_nodes(catches, handler, nodes); i-- > 0;)
            add_edge(flow, tree_node(flow, nodes[i]), site, false);
    }
}

SetFlow set_flow_begin(const Code *code, LiveSets *sets, FlowDirection direction)
{
    uint32_t node_count = code->site_count + (code->catches ? catch_tree_size(code->catches) : 0);
    SetFlow flow = {code, sets, direction, xcalloc(node_count, sizeof(FlowNode))};
    for (uint32_t i = 0; i < code->site_count; i++)
        add_site_edges(&flow, i);
    if (code->catches)
        add_handler_edges(&flow, code->catches);
    return flow;
}

void set_flow_end(SetFlow *flow)
{
    free(flow->nodes);
    free(flow->edges.items);
    free(flow->queue.items);
}

static void enqueue(SetFlow *flow, uint64_t item)
{
    VECTOR_PUSH(&flow->queue, item);
    uint64_t *heap = flow->queue.items;
    uint32_t at = flow->queue.count - 1;
    for (; at > 0 && heap[(at - 1) / 2] < item; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static uint32_t dequeue(SetFlow *flow)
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

/* The sweep has yet to come to the other sites, and never comes to the tree. */
static void make_stale(SetFlow *flow, uint32_t index, LiveSet set)
{
    if (flow->nodes[index].swept || index >= flow->code->site_count) {
        flow->nodes[index].stale = true;
        enqueue(flow, (uint64_t)live_tree_size(flow->sets->height, set) << 32 | index);
    }
}

void set_flow_offer(SetFlow *flow, uint32_t site, LiveSet set)
{
    FlowNode *node = &flow->nodes[site];
    set = live_set_union(flow->sets, node->incoming, set);
    if (set != node->incoming)
        make_stale(flow, site, node->incoming = set);
}

void set_flow_offer_along_edges(SetFlow *flow, uint32_t site, LiveSet set)
{
    for (uint32_t link = flow->nodes[site].first_edge; link;) {
        assert(link <= flow->edges.count);
        FlowEdge edge = flow->edges.items[link - 1];
        if (edge.carries_set)
            set_flow_offer(flow, edge.node, set);
        else
            make_stale(flow, edge.node, set);
        link = edge.next;
    }
}

bool set_flow_next(SetFlow *flow, uint32_t *site)
{
    uint32_t site_count = flow->code->site_count;
    if (flow->swept_count < site_count) {
        *site = flow->direction == FLOW_FORWARD ? flow->swept_count : site_count - 1 - flow->swept_count;
        flow->swept_count++;
        flow->nodes[*site].swept = true;
        return true;
    }
    while (flow->queue.count) {
        *site = dequeue(flow);
        FlowNode *node = &flow->nodes[*site];
        if (!node->stale)
            continue;
        node->stale = false;
        if (*site < site_count)
            return true;
        set_flow_offer_along_edges(flow, *site, node->incoming);
    }
    return false;
}

LiveSet set_flow_from_handlers(const SetFlow *flow, const Site *site)
{
    return flow->nodes[leaf_node(flow, site)].incoming;
}
