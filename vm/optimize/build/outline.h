/* The blocks and loops of first-level code, without its exception handlers. A call ends its block. */
#pragma once

#include "vm/code/heat.h"
#include "vm/optimize/graph/graph.h"

typedef struct OutlineBlock {
    uint32_t first_site, end_site;
    struct OutlineBlock **successors, **predecessors;
    uint32_t successor_count, predecessor_count;
    uint32_t order;
    bool visited;
    bool is_header;    /* An edge leads back to it. */
    bool irreducible;  /* Its loop can be entered elsewhere too. */
    uint64_t *written; /* Of a reducible header: the slots that its loop writes. */
    const struct OutlineBlock *mark;

    /* The builder's. */
    struct Path *waiting;
    Block *merged;
    bool passed;
} OutlineBlock;

typedef struct {
    OutlineBlock **at_site; /* For each site that starts a block. */
    OutlineBlock **blocks;  /* Those reached from the entry, in reverse postorder, then null. */
} Outline;

Outline outline_code(Graph *g, const Code *code, uint32_t entry_site);
