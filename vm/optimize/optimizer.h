/* The optimiser: from hot first-level code to optimised code. */
#pragma once

#include "runtime/base/util.h"
#include "vm/code/optimized.h"
#include "vm/optimize/graph.h"

typedef struct {
    Code *source;
    uint32_t entry_site; /* Not 0 when a running loop enters. */
    uint32_t attempts;   /* How often that has been optimised before. */
    Plan *plan;          /* To write or to follow, or null. */
    IsPacked *is_packed; /* As in Graph. */
    bool is_stopgap;     /* As in Graph. */
    bool lacked_memory;  /* Set if that is why no code was made. */
} Job;

/* Returns code that is not yet published, or null if none can be made. May collect, and throws nothing.
 * Nothing keeps its constants until it is installed, so the caller must not poll before that. */
Code *optimize(Thread *t, Job *job);
void optimized_code_free(Code *code);

/* Whether first-level code may be optimised or inlined at all. */
bool optimizer_accepts(const Code *code);

/* The passes after build_graph, in order. */

/* Replaces the objects that never leave the graph with their fields. */
void escape_replace_objects(Graph *g);
/* Moves what does not change in a loop out of it. */
void hoist_invariants(Graph *g);
/* The block before a loop, if it is worth doing there what would run that often inside; else null. */
Block *loop_entry(const Block *header, float frequency);
/* Chooses the final form of each instruction. False if the constants cannot be kept. May collect. */
bool lower_graph(Graph *g);
/* False if the frame would be too large. */
bool allocate_slots(Graph *g);
Code *emit_code(Graph *g);
