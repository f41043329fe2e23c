/* Moves out of a loop the instructions that give the same result in every round.
 *
 * A check that nearly every round makes becomes a guard before the loop. A guard that fails exits to the
 * loop's start in first-level code, so exceptions still arise where they did. */
#include <assert.h>

#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"
#include "vm/optimize/improve/improve.h"

/* Hoisting pays only if the instruction runs this many times for each entry to its loop. */
#define MIN_GAIN 1.5F
/* The share of a loop's rounds that must make a check for it to become a guard. */
#define GUARD_SHARE 0.5F

typedef struct {
    Graph *graph;
    Block *header, *entry;
    State *state; /* For guards, or null if there may be none. */
} Loop;

Block *loop_entry(const Block *header, float frequency)
{
    Block *entry = header ? header->dominator : NULL;
    return entry && entry->successor_count == 1 && entry->frequency * MIN_GAIN <= frequency ? entry : NULL;
}

static bool is_invariant(const Loop *loop, const Node *node)
{
    for (unsigned i = 0; i < node->input_count; i++)
        if (node->inputs[i]->block && loop_contains(loop->header, node->inputs[i]->block))
            return false;
    return !node_has(node, OP_READS) ||
           (node_memory_class(node) >= 0 && !(loop->header->written >> node_memory_class(node) & 1));
}

static bool may_guard(const Loop *loop, const Node *node)
{
    return loop->state && node->block->frequency >= GUARD_SHARE * loop->header->frequency;
}

static Node *add_guard(const Loop *loop, Op op, Node *object, Node *index)
{
    assert(loop->entry->successor_count == 1 && loop->entry->successors[0] == loop->header);
    Node *check = node_new_like(loop->graph, loop->header->entry_mark, op, object, index);
    check->state = loop->state;
    block_insert_before(loop->entry->last, check);
    return check;
}

/* Makes sure that the node's first input is not null before the loop, and of exactly `class` if one is given.
 */
static bool guard(const Loop *loop, const Node *node, Class *class)
{
    Node *object = node->inputs[0];
    Type known = type_in_block(loop->graph, object, loop->entry);
    if (known.non_null && (!class || (known.exact && known.class == class)))
        return true;
    if (!may_guard(loop, node))
        return false;
    Node *check = add_guard(loop, class ? OP_guard_class : OP_guard_non_null, object, NULL);
    if (class)
        IMMEDIATE(check, id) = class_id(class);
    set_type_in_block(loop->graph, object, loop->entry,
                      class ? (Type){class, true, true} : (Type){known.class, known.exact, true});
    return true;
}

/* Whether the loop may learn something of the object's class that is not known before it. */
static bool tests_class_of(const Loop *loop, const Node *object)
{
    for (Block **at = loop->graph->blocks + loop->header->order; *at; at++)
        FOR_EACH_NODE (node, loop_contains(loop->header, *at) ? (*at)->first : NULL)
            if (node->input_count && node->inputs[0] == object &&
                (op_is_type_test(node->op) || node->op == OP_guard_class))
                return true;
    return false;
}

/* A load may rest on a cast inside the loop, so its object must be known to have the field, or to be an
 * array, without it. */
static bool may_run_early(const Loop *loop, const Node *node)
{
    if (node_has(node, OP_FOLDS))
        return op_infos[node->op].out_offset && !node_may_throw(node);
    if (node_family(node) == FAMILY_get_static)
        return true;
    if (node_family(node) == FAMILY_get_field || node->op == OP_string_length) {
        /* One that declines before the loop exits to its start, as a guard does. */
        if (node_has(node, OP_DECLINES) && !loop->state)
            return false;
        const Class *class = type_in_block(loop->graph, node->inputs[0], loop->entry).class;
        const Class *holder = node->op == OP_string_length ? node->scope->method->holder
                              : node->field                ? node->field->holder
                                                           : NULL;
        return class && holder && class_is_subtype(class, holder) && guard(loop, node, NULL);
    }
    if (node->op != OP_array_length && node_family(node) != FAMILY_array_load)
        return false;
    const Class *class = type_in_block(loop->graph, node->inputs[0], loop->entry).class;
    if (node->op == OP_array_length)
        return ((class && class_is_array(class)) || !tests_class_of(loop, node->inputs[0])) &&
               guard(loop, node, NULL);
    if (tests_class_of(loop, node->inputs[0]) || !may_guard(loop, node))
        return false;
    add_guard(loop, OP_guard_index, node->inputs[0], node->inputs[1]);
    return true;
}

static bool is_now_needless(const Loop *loop, const Node *node)
{
    if (node->op == OP_guard_class || node->op == OP_check_cast_exact)
        return guard(loop, node, node_class(node));
    return (node->op == OP_null_check || node->op == OP_guard_non_null) && guard(loop, node, NULL);
}

/* A test of the class whose failure exits anyway becomes a jump. */
static void hoist_class_test(const Loop *loop, Block *block)
{
    Node *test = block->last;
    if (test->op != OP_if_instance_exact && test->op != OP_if_not_instance_exact)
        return;
    bool passes_if_taken = test->op == OP_if_instance_exact;
    if (block->successors[passes_if_taken]->last->op != OP_exit || !is_invariant(loop, test) ||
        !guard(loop, test, node_class(test)))
        return;
    block_keep_successor(block, !passes_if_taken);
}

static void hoist_from_block(const Loop *loop, Block *block)
{
    for (Node **link = &block->first; *link != block->last;) {
        Node *node = *link;
        bool invariant = is_invariant(loop, node), moves = invariant && may_run_early(loop, node);
        if (!moves && !(invariant && is_now_needless(loop, node))) {
            link = &node->next;
            continue;
        }
        *link = node->next;
        if (moves) {
            node->state = node_has(node, OP_DECLINES) ? loop->state : NULL;
            node->cannot_throw = true;
            block_insert_before(loop->entry->last, node);
        }
    }
    hoist_class_test(loop, block);
}

static void hoist_from_loop(Graph *g, Block *header)
{
    Loop loop = {g, header, header->dominator, header->entry_mark ? header->entry_mark->state : NULL};
    for (Block **at = g->blocks + header->order; *at; at++)
        if ((*at)->loop == header && loop_entry(header, (*at)->frequency))
            hoist_from_block(&loop, *at);
}

void hoist_invariants(Graph *g)
{
    graph_find_writes(g);
    for (uint32_t i = g->block_count; i-- > 0;)
        if (block_is_header(g->blocks[i]))
            hoist_from_loop(g, g->blocks[i]);
    bool changed = g->has_loops;
    FOR_EACH_BLOCK (block, g)
        if (block->entry_mark) {
            block_remove(block->entry_mark);
            changed = true;
        }
    if (changed) {
        graph_order(g);
        graph_clean(g);
    }
}
