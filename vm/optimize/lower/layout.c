#include "vm/optimize/lower/layout.h"

#include <assert.h>

#include "vm/code/passes.h"

#define MAX_COPIED_NODES 5

uint32_t block_edge_index(const Block *from)
{
    assert(from->last->op == OP_jump);
    uint32_t index = 0;
    while (from->successors[0]->predecessors[index] != from)
        index++;
    return index;
}

static bool only_jumps(const Block *block)
{
    if (block->first->op != OP_jump || block->vector_loop)
        return false;
    uint32_t edge = block->successors[0]->phis ? block_edge_index(block) : 0;
    FOR_EACH_NODE (phi, block->successors[0]->phis)
        if (node_is_constant(phi->inputs[edge]) || phi->inputs[edge]->slot != phi->slot)
            return false;
    return true;
}

static bool is_jumped_back_to(const Block *block)
{
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->order >= block->order)
            return true;
    return false;
}

Block *block_destination(Block *block)
{
    while (block->skipped)
        block = block->successors[0];
    return block;
}

bool block_is_worth_copying(const Block *block)
{
    unsigned count = 0;
    FOR_EACH_NODE (node, block->first) {
        count += !node_has(node, OP_EMPTY);
        if (count > MAX_COPIED_NODES || node_has(node, OP_CALL | OP_SWITCHES))
            return false;
    }
    return passes.on[PASS_LOOPS];
}

static bool is_hottest_way_in(const Block *edge)
{
    const Block *block = edge->successors[0];
    for (uint32_t i = 0; edge->successor_count == 1 && i < block->predecessor_count; i++) {
        const Block *other = block->predecessors[i];
        if (!other->placed && other->order < block->order && other->frequency > edge->frequency)
            return false;
    }
    return true;
}

/* The block to put after `block`, or null. */
static Block *best_successor(const Block *block)
{
    /* The end of a loop will be a copy of its test, and so can fall out of the loop. */
    if (block->last->op == OP_jump && block->successors[0]->placed &&
        block->successors[0]->successor_count == 2 && block_is_worth_copying(block->successors[0]))
        block = block->successors[0];
    Block *best = NULL;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Block *successor = block->successors[i];
        if (!successor->placed && successor->last->op != OP_exit &&
            (!best || successor->frequency >= best->frequency))
            best = successor;
    }
    return best && is_hottest_way_in(block) ? best : NULL;
}

Block **lay_out(Graph *g)
{
    /* Every loop keeps its header, so no chain of skipped blocks is endless. */
    FOR_EACH_BLOCK (block, g)
        block->skipped = block != g->entry && only_jumps(block) && !is_jumped_back_to(block);
    Block **layout = graph_allocate(g, g->block_count + 1, sizeof(Block *)), **end = layout;
    for (int exits = 0; exits < 2; exits++)
        FOR_EACH_BLOCK (start, g) {
            if (start->placed || (start->last->op == OP_exit) != exits)
                continue;
            for (Block *block = start; block; block = best_successor(block)) {
                block->placed = true;
                if (!block->skipped)
                    *end++ = block;
            }
        }
    return layout;
}
