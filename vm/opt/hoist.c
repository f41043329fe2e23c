/* Moves out of a loop the instructions that give the same result in every round and cannot throw. */
#include "vm/opt/builder.h"
#include "vm/opt/optimizer.h"

/* Hoisting pays only if the instruction runs this many times for each entry to its loop. */
#define MIN_GAIN 1.5F

static bool loop_contains(const Block *header, const Block *block)
{
    for (const Block *loop = block->loop; loop; loop = loop->outer_loop)
        if (loop == header)
            return true;
    return false;
}

Block *loop_entry(const Block *header, float frequency)
{
    Block *entry = header ? header->dominator : NULL;
    return entry && entry->successor_count == 1 && entry->frequency * MIN_GAIN <= frequency ? entry : NULL;
}

/* A bit for each class of memory that the loop may write. */
static uint64_t memory_written(const Graph *g, const Block *header)
{
    uint64_t written = 0;
    for (Block **at = g->blocks + header->order; *at; at++)
        for (const Node *node = loop_contains(header, *at) ? (*at)->first : NULL; node; node = node->next)
            if (node_has(node, OP_WRITES) && node_memory_class(node) >= 0)
                written |= (uint64_t)1 << node_memory_class(node);
            else if (node_clobbers_memory(node))
                return UINT64_MAX;
    return written;
}

/* A load may rest on a null check or a cast inside the loop, so its object must be safe by its own type. */
static bool is_safe_anywhere(const Node *node)
{
    if (node_has(node, OP_FOLDS))
        return op_infos[node->op].out_offset && !node_may_throw(node);
    if (node->op >= OP_get_static_i8 && node->op <= OP_get_static_ref)
        return true;
    Width width;
    if (!op_is_field_load(node->op, &width) || !node->inputs[0]->type.non_null ||
        !node->inputs[0]->type.class)
        return false;
    return node->field_holder && class_is_subtype(node->inputs[0]->type.class, node->field_holder);
}

static bool is_invariant(const Node *node, const Block *header, uint64_t written)
{
    if (!is_safe_anywhere(node) || (node_has(node, OP_READS) && written >> node_memory_class(node) & 1))
        return false;
    for (unsigned i = 0; i < node->input_count; i++)
        if (node->inputs[i]->block && loop_contains(header, node->inputs[i]->block))
            return false;
    return true;
}

static void hoist_from_loop(Graph *g, const Block *header)
{
    uint64_t written = memory_written(g, header);
    for (Block **at = g->blocks + header->order; *at; at++) {
        Block *entry = loop_entry(header, (*at)->frequency);
        if (!entry || (*at)->loop != header)
            continue;
        for (Node **link = &(*at)->first; *link;) {
            Node *node = *link;
            if (is_invariant(node, header, written)) {
                *link = node->next;
                node->state = NULL;
                node->cannot_throw = true;
                block_insert_before_end(entry, node);
            } else {
                link = &node->next;
            }
        }
    }
}

void hoist_invariants(Graph *g)
{
    for (uint32_t i = g->block_count; i-- > 0;)
        if (g->blocks[i]->loop == g->blocks[i])
            hoist_from_loop(g, g->blocks[i]);
}
