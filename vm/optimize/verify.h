/* Checks of the optimiser's own work, for -Xopt:verify. A failed check ends the process, and names the
 * method, the pass that ran last and the node. */
#pragma once

#include "vm/optimize/graph/graph.h"

/* The edges agree with each other, and every value that is used, also by a state, is in the graph, is of the
 * right kind, and dominates its use. The graph is ordered and clean. */
void verify_graph(Graph *g, const char *pass);
/* Every slot is within the frame, and holds the value that its reader wants, on every path. That goes
 * for the steps of vector loops too, which must also be in an order in which they can run. */
void verify_slots(Graph *g);
/* Operands, exit states and stack maps stay within the frame, and the code reads nothing that its caller has
 * not written. No result is called transient that is needed after the next instruction. */
void verify_code(const Graph *g, Code *code);
