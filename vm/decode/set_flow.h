/* Solves a problem in which sets of slots flow through threaded code, and meet by union.
 *
 * The graph's nodes are the sites, and then the nodes of the tree of handlers (catches.h). One sweep along
 * the sites settles all but loops and handlers. After it, the node that was offered the largest set goes
 * first, so that the others seldom have to grow more than once.
 *
 *     SetFlow flow = set_flow_begin(code, &sets, FLOW_BACKWARD);
 *     for (uint32_t site; set_flow_next(&flow, &site);)
 *         ... read set_flow_incoming, and offer what follows from it ...
 *     set_flow_end(&flow);
 */
#pragma once

#include "runtime/base/util.h"
#include "vm/decode/live_sets.h"

typedef enum {
    FLOW_FORWARD,
    FLOW_BACKWARD,
} FlowDirection;

typedef struct {
    LiveSet incoming;    /* The union of what it was offered. */
    uint32_t first_edge; /* An index in SetFlow.edges plus 1, or 0. */
    bool swept, stale;
} FlowNode;

typedef struct {
    const Code *code;
    LiveSets *sets;
    FlowDirection direction;
    FlowNode *nodes;
    VECTOR(struct FlowEdge) edges;
    uint32_t swept_count;
    VECTOR(uint64_t) queue; /* A binary heap of a set's size in the high half and a node in the low one. */
} SetFlow;

SetFlow set_flow_begin(const Code *code, LiveSets *sets, FlowDirection direction);
void set_flow_end(SetFlow *flow);

/* Gives a site that must be looked at, or false when all have settled. */
bool set_flow_next(SetFlow *flow, uint32_t *site);

/* Falling from one site into the next has no edge: the caller offers the set to that neighbour. */
void set_flow_offer(SetFlow *flow, uint32_t site, LiveSet set);
/* Along jumps, exceptions and the way to an intrinsic's body. Backward, the last two only make the site
 * stale: it fetches those sets itself, since they bypass its result. */
void set_flow_offer_along_edges(SetFlow *flow, uint32_t site, LiveSet set);

static inline LiveSet set_flow_incoming(const SetFlow *flow, uint32_t site)
{
    return flow->nodes[site].incoming;
}

/* Backward: what the handlers of a site with a link were offered. */
LiveSet set_flow_from_handlers(const SetFlow *flow, const Site *site);
