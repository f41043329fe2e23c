/* Orders the blocks so that hot paths fall through. Slots are allocated by now. */
#pragma once

#include "vm/optimize/graph/graph.h"

/* Returns traces of hot successors, with the exits last, and then null. Blocks that only jump on are left
 * out. */
Block **lay_out(Graph *g);

/* Where a jump to the block really leads. */
Block *block_destination(Block *block);
/* Whether it is short enough to be copied in place of a jump to it. That inverts loops too. */
bool block_is_worth_copying(const Block *block);
/* For a block that ends in a jump: which predecessor of its successor it is. */
uint32_t block_edge_index(const Block *from);
