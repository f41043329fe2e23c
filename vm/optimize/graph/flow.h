/* The shape of a graph's control flow: the order of its blocks, their dominators and their loops. */
#pragma once

#include "vm/optimize/graph/graph.h"

/* Sets Graph.blocks and finds the loops. Each block that can be reached lists only predecessors that can. */
void graph_order(Graph *g);
/* Joins each block that only one jump leads to with the block of that jump. Facts do not survive this. */
void graph_join_blocks(Graph *g);

/* Ends the block with a jump to that successor, in place of its branch. The other becomes unreachable. */
void block_keep_successor(Block *block, uint32_t kept);
/* Removes a predecessor, and the inputs of phis that come from it. */
void block_remove_predecessor(Block *block, uint32_t index);

Block *common_dominator(Block *a, Block *b);
bool block_dominates(const Block *dominator, const Block *block);
bool loop_contains(const Block *header, const Block *block);

static inline bool block_is_header(const Block *block)
{
    return block->loop == block;
}
