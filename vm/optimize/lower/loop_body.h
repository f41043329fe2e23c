/* A loop whose rounds all take one path, as a list of its instructions in their general forms. */
#pragma once

#include "vm/optimize/graph/graph.h"

#define MAX_BODY_NODES 48

/* A value or, where `node` is null, a number that an instruction holds. */
typedef struct {
    const Node *node;
    int64_t number;
} Operand;

typedef struct {
    const Node *node;
    Op op; /* Of a branch, the one that is taken to leave the loop. */
    unsigned input_count;
    Operand inputs[3];
} BodyNode;

typedef struct {
    const Block *header;
    uint32_t back_edge; /* Its index among the header's predecessors. */
    uint32_t count, bytecodes;
    BodyNode nodes[MAX_BODY_NODES];
} LoopBody;

/* For a lowered graph. False if the loop has several paths, or is too long. */
bool loop_body_find(const Block *header, LoopBody *body);
/* The node's place in the body, or -1. */
int loop_body_position(const LoopBody *body, const Node *node);
bool loop_body_is_invariant(const LoopBody *body, Operand operand);
/* Whether the phi only grows by an invariant amount, and if so, that amount. */
bool loop_body_counts(const LoopBody *body, const Node *phi, Operand *stride);
