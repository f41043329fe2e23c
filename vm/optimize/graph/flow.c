#include "vm/optimize/graph/flow.h"

#include <assert.h>

/* Marks what reaches the back edges of `header`. Inner loops have been marked already. */
static void find_loop(Block *header, Block **stack)
{
    uint32_t height = 0;
    for (Block *block = header;; block = stack[--height]) {
        for (uint32_t i = 0; i < block->predecessor_count; i++) {
            Block *predecessor = block->predecessors[i];
            if (predecessor->order < header->order)
                continue;
            header->loop = header;
            Block **link = &predecessor->loop;
            for (; *link && *link != header; link = &predecessor->outer_loop)
                predecessor = *link;
            if (!*link) {
                *link = header;
                stack[height++] = predecessor;
            }
        }
        if (!height)
            return;
    }
}

void graph_order(Graph *g)
{
    Block **stack = graph_allocate(g, g->block_count, sizeof(Block *));
    Block **blocks = graph_allocate(g, g->block_count + 1, sizeof(Block *));
    uint32_t height = 0, position = g->block_count;
    for (Block **at = g->blocks; at && *at; at++) {
        (*at)->visited = false;
        (*at)->order = 0;
        (*at)->loop = (*at)->outer_loop = NULL;
    }
    g->entry->visited = true;
    for (stack[height++] = g->entry; height;) {
        /* Until a block is finished, `order` counts the successors that have been tried. */
        Block *block = stack[height - 1];
        if (block->order == block->successor_count) {
            blocks[--position] = stack[--height];
            continue;
        }
        Block *successor = block->successors[block->order++];
        if (!successor->visited) {
            successor->visited = true;
            stack[height++] = successor;
        }
    }
    g->blocks = blocks + position;
    g->block_count -= position;
    g->has_loops = g->is_irreducible = false;
    for (uint32_t i = 0; i < g->block_count; i++) {
        g->blocks[i]->order = i;
        g->is_irreducible |= g->blocks[i]->irreducible;
    }
    for (uint32_t i = g->block_count; !g->is_irreducible && i-- > 0;) {
        find_loop(g->blocks[i], stack);
        g->has_loops |= block_is_header(g->blocks[i]);
    }
}

static void absorb_successor(Block *block)
{
    Block *successor = block->successors[0];
    FOR_EACH_NODE (node, successor->first)
        node->block = block;
    Node *jump = block->last;
    jump->next = successor->first;
    block->last = successor->last;
    block_remove(jump);
    block->irreducible |= successor->irreducible;
    block->keys = successor->keys;
    block->bytecodes += successor->bytecodes;
    block->successors = successor->successors;
    block->successor_count = successor->successor_count;
    for (uint32_t i = 0; i < block->successor_count; i++)
        for (uint32_t k = 0; k < block->successors[i]->predecessor_count; k++)
            if (block->successors[i]->predecessors[k] == successor)
                block->successors[i]->predecessors[k] = block;
    successor->dominator = block;
    successor->first = NULL;
}

/* The entry stays empty. */
void graph_join_blocks(Graph *g)
{
    FOR_EACH_BLOCK (block, g) {
        if (block == g->entry || !block->first)
            continue;
        if (!block->dominator->first)
            block->dominator = block->dominator->dominator;
        block->depth = block->dominator->depth + 1;
        while (block->last->op == OP_jump && block->successors[0]->predecessor_count == 1)
            absorb_successor(block);
    }
    graph_order(g);
}

void block_keep_successor(Block *block, uint32_t kept)
{
    assert(block->successor_count == 2);
    block->last->op = OP_jump;
    block->last->input_count = 0;
    block->successors[!kept]->predecessor_count = 0;
    block->successors[0] = block->successors[kept];
    block->successor_count = 1;
}

void block_remove_predecessor(Block *block, uint32_t index)
{
    block->predecessor_count--;
    for (uint32_t i = index; i < block->predecessor_count; i++)
        block->predecessors[i] = block->predecessors[i + 1];
    FOR_EACH_NODE (phi, block->phis) {
        phi->input_count--;
        for (uint32_t i = index; i < phi->input_count; i++)
            phi->inputs[i] = phi->inputs[i + 1];
    }
}

Block *common_dominator(Block *a, Block *b)
{
    while (a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

bool block_dominates(const Block *dominator, const Block *block)
{
    while (block->depth > dominator->depth)
        block = block->dominator;
    return block == dominator;
}

bool loop_contains(const Block *header, const Block *block)
{
    for (const Block *loop = block->loop; loop; loop = loop->outer_loop)
        if (loop == header)
            return true;
    return false;
}
