/* The second level of the decoder: from hot first-level code to optimised code. */
#pragma once

#include "runtime/util.h"
#include "vm/opt/frame_state.h"
#include "vm/opt/graph.h"

/* What optimised code has beside its instructions. */
typedef struct Optimized {
    Code *source;
    uint32_t entry_site;               /* As in Graph. */
    VECTOR(const FrameState *) states; /* By Site.link. */
    VECTOR(Method *) assumptions;
    Chunk *records; /* Its scopes and states. */
    _Atomic uint32_t exits;
    _Atomic int64_t batch_nanos; /* When an exception last ended a batch of exits. */
    bool superseded;             /* Its entrance leads elsewhere now. Under tier_lock. */
    bool has_handlers;           /* As in Graph. */
    bool dropped;                /* An assumption has failed. Set with the world stopped. */
    bool in_use, retired; /* Found in the pause that unloads classes: a frame is in it; it is to be freed. */
} Optimized;

/* Returns code that is not yet published, or null if none can be made. May collect, and throws nothing.
 * Nothing keeps its constants until it is installed, so the caller must not poll before that. */
Code *optimize(Thread *t, Code *source, uint32_t entry_site, uint32_t attempts, bool *lacked_memory);
void optimized_code_free(Code *code);

/* Whether first-level code may be optimised or inlined at all. */
bool optimizer_accepts(const Code *code);
/* The number of calls that makes a method hot. */
uint32_t optimizer_hot_count(void);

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
