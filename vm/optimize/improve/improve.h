/* The passes that change a finished graph, in the order in which they run. */
#pragma once

#include "vm/optimize/graph/graph.h"

/* Simplifies the nodes again, and removes the paths that turn out impossible. */
void refine_graph(Graph *g);
/* Replaces the objects that never leave the graph with their fields. Returns whether there were any. */
bool escape_replace_objects(Graph *g);
/* The same for one, which the caller knows not to leave. The graph then needs cleaning. */
bool escape_replace_object(Graph *g, Node *object);
bool escape_may_replace(const Graph *g, const Node *node);
/* Allocates objects where they leave the graph. Returns whether it moved any. */
bool delay_allocations(Graph *g);
/* Moves what does not change in a loop out of it. */
void hoist_invariants(Graph *g);
/* The block before a loop, if it is worth doing there what would run that often inside; else null. */
Block *loop_entry(const Block *header, float frequency);
/* Moves checks to the paths that need them. */
void sink_checks(Graph *g);
