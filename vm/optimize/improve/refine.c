/* Simplifies a finished graph once more, with the builder's rules. By now it is known which phis are
 * redundant and what each loop writes, and the fields of replaced objects are values. */
#include <stdlib.h>

#include "vm/code/passes.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"
#include "vm/optimize/improve/improve.h"

/* A fact holds from the middle of its block, so each is learnt again when its turn comes. */
static void forget_facts(Graph *g)
{
    VECTOR_EACH (constant, &g->constants)
        (*constant)->facts = NULL;
    VECTOR_EACH (parameter, &g->parameters)
        (*parameter)->facts = NULL;
    FOR_EACH_BLOCK (block, g) {
        block->path = NULL;
        FOR_EACH_NODE (phi, block->phis)
            phi->facts = NULL;
        FOR_EACH_NODE (node, block->first)
            node->facts = NULL;
    }
}

static void cut_off(Block *block)
{
    for (uint32_t i = 0; i < block->successor_count; i++)
        for (uint32_t k = block->successors[i]->predecessor_count; k-- > 0;)
            if (block->successors[i]->predecessors[k] == block)
                block_remove_predecessor(block->successors[i], k);
}

/* What holds at the block's start, from the predecessors that come before it. Null if none is left. */
static Path *arrive(Builder *b, Block *block)
{
    Path *path = NULL;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const Path *before = block->predecessors[i]->path;
        if (!before)
            continue;
        block->dominator = path ? common_dominator(block->dominator, before->block) : before->block;
        if (!path) {
            path = graph_allocate(b->graph, 1, sizeof *path);
            *path = *before;
            path->block = block;
        } else {
            merge_memory(b, path, before);
        }
    }
    for (unsigned i = 0; path && block_is_header(block) && i < MEMORY_CLASSES; i++)
        if (block->written >> i & 1)
            path->memory[i] = ++b->memory_version;
    block->depth = block->dominator->depth + 1;
    return path;
}

/* Nothing has been learnt yet of what comes round a loop, so that has only its own type. */
static void refine_phi(Graph *g, Node *phi)
{
    if (phi_replace_if_redundant(phi))
        return;
    bool is_first = true;
    Type met = {0};
    for (unsigned i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        const Block *from = phi->block->predecessors[i];
        if (input == phi)
            continue;
        Type type = type_in_block(g, input, from->path ? from : g->entry);
        met = is_first ? type : type_meet(met, type);
        is_first = false;
    }
    phi->type = met;
}

static void refine_node(Builder *b, Node *node)
{
    for (unsigned i = 0; i < node->input_count; i++)
        node->inputs[i] = node_resolve(node->inputs[i]);
    if (node == node->block->last)
        return;
    if (node->op == OP_call_direct_0 && type_of(b, node->inputs[0]).non_null)
        node->op = OP_call_static_0;
    node->replacement = node_has(node, OP_CALL | OP_EMPTY) ? NULL : simplify_in_place(b, node);
    if (node->replacement)
        return;
    if (!node_may_throw(node) && !node_has(node, OP_DECLINES | OP_EMPTY) && !passes.debuggable)
        node->state = NULL;
    learn_effects(b, node);
}

static void refine_block(Builder *b, Block *block)
{
    builder_select(b, block->path);
    Block *before = block->dominator;
    if (before->successor_count == 2 && !node_has(before->last, OP_SWITCHES) &&
        block->predecessors[0] == before)
        learn_branch(b, before->last, before->successors[0] == block);
    FOR_EACH_NODE (phi, block->phis)
        refine_phi(b->graph, phi);
    FOR_EACH_NODE (node, block->first)
        refine_node(b, node);
    int taken = block->successor_count == 2 && !node_has(block->last, OP_SWITCHES)
                    ? simplify_branch(b, block->last)
                    : -1;
    if (taken >= 0)
        block_keep_successor(block, !taken);
}

void refine_graph(Graph *g)
{
    Builder b = {.graph = g, .is_refining = true};
    graph_find_writes(g);
    forget_facts(g);
    g->entry->path = &(Path){.block = g->entry};
    FOR_EACH_BLOCK (block, g) {
        if (block == g->entry)
            continue;
        block->path = arrive(&b, block);
        if (block->path)
            refine_block(&b, block);
        else
            cut_off(block);
    }
    free((void *)b.dominators.items);
    graph_order(g);
    graph_clean(g);
}
