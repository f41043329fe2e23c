/* The exception handlers of first-level code.
 *
 * The edges of the handlers' ranges cut the bytecode into spans, numbered from 1. A site's link is its span,
 * or 0 if no handler covers it.
 *
 * To relate handlers to spans without listing every pair, the spans are the leaves of a binary tree in which
 * node n has the parent n / 2. A handler covers a few whole subtrees, and so the handlers of a span are those
 * of the nodes from its leaf up to node 1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t first_span, end_span;
    uint32_t offset; /* 0 if it covers no code that can be reached. */
    uint16_t type;   /* A pool index, or 0 for any. */
} Catch;

/* In the order of the class file. A synchronized method's own handler comes last. */
typedef struct Catches {
    uint32_t count;
    uint32_t span_count; /* With the unused span 0. */
    Catch items[];
} Catches;

#define MAX_CATCH_NODES 36 /* Two on each level. */

static inline bool catch_covers(const Catch *handler, uint32_t span)
{
    return span >= handler->first_span && span < handler->end_span;
}

static inline uint32_t catch_tree_size(const Catches *catches)
{
    return 2 * catches->span_count;
}

static inline uint32_t catch_tree_leaf(const Catches *catches, uint32_t span)
{
    return catches->span_count + span;
}

/* Lists the roots of the subtrees that the handler covers, and returns their number. */
static inline unsigned catch_tree_nodes(const Catches *catches, const Catch *handler,
                                        uint32_t nodes[MAX_CATCH_NODES])
{
    unsigned count = 0;
    uint32_t low = catch_tree_leaf(catches, handler->first_span);
    for (uint32_t end = catch_tree_leaf(catches, handler->end_span); low < end; low /= 2, end /= 2) {
        if (low % 2)
            nodes[count++] = low++;
        if (end % 2)
            nodes[count++] = --end;
    }
    return count;
}
