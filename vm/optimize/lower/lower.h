/* From a graph to code, in this order. */
#pragma once

#include "vm/optimize/graph/graph.h"

/* Chooses the final form of each instruction. False if the constants cannot be kept. May collect. */
bool lower_graph(Graph *g);
/* False if the frame would be too large. */
bool allocate_slots(Graph *g);
/* Sets Block.vector_loop in the blocks that lead into loops which a VectorProgram can run. */
void vectorize_loops(Graph *g);
/* Makes one instruction of a floating-point product and the sum that takes it. */
void join_products(Graph *g);
Code *emit_code(Graph *g);
