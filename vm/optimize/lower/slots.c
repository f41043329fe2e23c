/* Gives each value a frame slot for its whole life. Slots cost next to nothing and moves cost a dispatch, so
 * the aim is that a phi and its inputs share one. */
#include <assert.h>
#include <string.h>

#include "vm/decode/decoder.h"
#include "vm/decode/liveness.h"
#include "vm/optimize/lower/lower.h"

#define MAX_SLOTS (MAX_UNCHECKED_FRAME_SLOTS - RESERVED_SLOTS)
#define SLOT_WORDS ((MAX_SLOTS + 63) / 64)
/* Below this many slots, those that phis use are kept from other values. */
#define SLOTS_FOR_RESERVING 48
#define MAX_PHI_CHAIN 4

typedef struct {
    Graph *graph;
    Node **values; /* By id. */
    uint32_t value_count, words;
    uint64_t occupied[SLOT_WORDS], reserved[SLOT_WORDS];
    uint32_t slot_count;
    uint32_t position;
} Allocator;

static bool has_result(const Node *node)
{
    return op_infos[node->op].out_offset;
}

static void number_value(Allocator *a, Node *node)
{
    node->id = a->value_count;
    a->values[a->value_count++] = node;
}

static void number_values(Allocator *a)
{
    Graph *g = a->graph;
    a->values = graph_allocate(g, g->node_count, sizeof(Node *));
    for (uint32_t i = 0; i < g->parameters.count; i++)
        number_value(a, g->parameters.items[i]);
    FOR_EACH_BLOCK (block, g) {
        FOR_EACH_NODE (phi, block->phis) {
            number_value(a, phi);
            phi->wished_slot = NO_SLOT;
            for (unsigned i = 0; i < phi->input_count; i++)
                if (!phi->inputs[i]->phi && phi->inputs[i] != phi)
                    phi->inputs[i]->phi = phi;
        }
        FOR_EACH_NODE (node, block->first)
            if (has_result(node))
                number_value(a, node);
    }
    a->words = a->value_count / 64 + 1;
}

/* Marks a value live from here back to its definition. */
static void extend(Node *value, Block *block, Block **stack)
{
    if (node_is_constant(value))
        return;
    uint32_t height = 0;
    for (;; block = stack[--height]) {
        if (value->block != block && !bit_test(block->live_in, value->id)) {
            bit_set(block->live_in, value->id);
            for (uint32_t i = 0; i < block->predecessor_count; i++)
                if (!bit_test(block->predecessors[i]->live_out, value->id)) {
                    bit_set(block->predecessors[i]->live_out, value->id);
                    stack[height++] = block->predecessors[i];
                }
        }
        if (!height)
            return;
    }
}

static void find_live_values(Allocator *a)
{
    Graph *g = a->graph;
    Block **stack = graph_allocate(g, g->block_count, sizeof(Block *));
    FOR_EACH_BLOCK (block, g) {
        block->live_in = graph_allocate(g, 2 * (size_t)a->words, sizeof(uint64_t));
        block->live_out = block->live_in + a->words;
    }
    FOR_EACH_BLOCK (block, g) {
        FOR_EACH_NODE (phi, block->phis)
            for (unsigned i = 0; i < phi->input_count; i++)
                if (!node_is_constant(phi->inputs[i])) {
                    bit_set(block->predecessors[i]->live_out, phi->inputs[i]->id);
                    extend(phi->inputs[i], block->predecessors[i], stack);
                }
        FOR_EACH_NODE (node, block->first) {
            for (unsigned i = 0; i < node->input_count; i++)
                extend(node->inputs[i], block, stack);
            FOR_EACH_STATE_USE (use, node)
                extend(use->value, block, stack);
        }
    }
}

static bool is_free(const Allocator *a, int64_t slot)
{
    return slot != NO_SLOT && !bit_test(a->occupied, (uint32_t)slot);
}

static uint32_t wanted_slot(const Allocator *a, const Node *value)
{
    const Node *phi = value->phi;
    for (unsigned i = 0; phi && i < MAX_PHI_CHAIN; i++, phi = phi->phi)
        if (phi->slot != NO_SLOT && is_free(a, phi->slot))
            return phi->slot;
    if (value->op == NODE_PHI) {
        if (is_free(a, value->wished_slot))
            return value->wished_slot;
        for (unsigned i = 0; i < value->input_count; i++)
            if (is_free(a, value->inputs[i]->slot))
                return value->inputs[i]->slot;
    }
    phi = value->phi;
    for (unsigned i = 0; phi && i < MAX_PHI_CHAIN; i++, phi = phi->phi)
        if (is_free(a, phi->wished_slot))
            return phi->wished_slot;
    uint32_t slot = 0;
    while (slot < MAX_SLOTS &&
           (!is_free(a, slot) || (slot < SLOTS_FOR_RESERVING && bit_test(a->reserved, slot))))
        slot++;
    return slot;
}

static void occupy(Allocator *a, Node *value, uint32_t slot)
{
    assert(slot >= MAX_SLOTS || !bit_test(a->occupied, slot));
    value->slot = (uint16_t)slot;
    bit_set(a->occupied, slot);
    if (slot >= a->slot_count)
        a->slot_count = slot + 1;
    if (value->phi && value->phi->wished_slot == NO_SLOT)
        value->phi->wished_slot = slot;
    if (value->phi || value->op == NODE_PHI)
        bit_set(a->reserved, slot);
}

static void release_if_last(Allocator *a, const Block *block, const Node *value)
{
    if (!node_is_constant(value) && value->last_use <= a->position && !bit_test(block->live_out, value->id))
        bit_clear(a->occupied, value->slot);
}

static void note_last_uses(const Allocator *a, const Block *block)
{
    uint32_t position = a->position;
    FOR_EACH_NODE (node, block->first) {
        position++;
        for (unsigned i = 0; i < node->input_count; i++)
            node->inputs[i]->last_use = position;
        FOR_EACH_STATE_USE (use, node)
            use->value->last_use = position;
    }
}

/* The state of a call is read when the callee has long been running. */
static bool is_read_after_call(const Node *value)
{
    if (node_has(value->next, OP_CALL))
        FOR_EACH_STATE_USE (use, value->next)
            if (use->value == value)
                return true;
    return false;
}

static bool allocate_block(Allocator *a, const Block *block)
{
    memset(a->occupied, 0, sizeof a->occupied);
    FOR_EACH_BIT (id, block->live_in, a->words)
        bit_set(a->occupied, a->values[id]->slot);
    note_last_uses(a, block);
    /* Phis whose wishes can be met go first, so that no other takes their slots. */
    FOR_EACH_NODE (phi, block->phis)
        if (is_free(a, phi->wished_slot))
            occupy(a, phi, wanted_slot(a, phi));
    FOR_EACH_NODE (phi, block->phis)
        if (phi->slot == NO_SLOT)
            occupy(a, phi, wanted_slot(a, phi));
    FOR_EACH_NODE (node, block->first) {
        a->position++;
        /* An instruction reads all that it needs before it writes its result, and writes none if it fails. */
        for (unsigned i = 0; i < node->input_count; i++)
            release_if_last(a, block, node->inputs[i]);
        FOR_EACH_STATE_USE (use, node)
            release_if_last(a, block, use->value);
        if (has_result(node)) {
            occupy(a, node, wanted_slot(a, node));
            release_if_last(a, block, node);
            node->is_transient = node->last_use == a->position + 1 && !bit_test(block->live_out, node->id) &&
                                 !is_read_after_call(node);
        }
    }
    return a->slot_count <= MAX_SLOTS;
}

bool allocate_slots(Graph *g)
{
    Allocator a = {.graph = g};
    number_values(&a);
    find_live_values(&a);
    for (uint32_t i = 0; i < g->parameters.count; i++)
        occupy(&a, g->parameters.items[i], g->parameters.items[i]->slot);
    FOR_EACH_BLOCK (block, g)
        if (!allocate_block(&a, block))
            return false;
    g->frame_slots = a.slot_count + RESERVED_SLOTS;
    return true;
}
