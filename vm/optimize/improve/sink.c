/* An object that passes a guard on its exact class is not null, and its casts are decided. So a check that
 * comes just before the guard is needed only on the path where the guard fails. */
#include "vm/optimize/improve/improve.h"

/* Whether nothing can tell if the node runs before or after a check of the object. */
static bool is_unaffected(const Node *node, const Node *object)
{
    for (unsigned i = 0; i < node->input_count; i++)
        if (node->inputs[i] == object)
            return false;
    return !node_may_throw(node) && !node_has(node, OP_ORDERS | OP_DECLINES) &&
           (node_has(node, OP_FOLDS) || node_family(node) == FAMILY_get_field);
}

static bool is_implied(const Node *check, const Node *guard)
{
    bool casts = node_family(check) == FAMILY_check_cast;
    if ((!casts && check->op != OP_null_check) || check->inputs[0] != guard->inputs[0])
        return false;
    return !casts ||
           (op_infos[check->op].test == TEST_EXACT ? node_class(guard) == node_class(check)
                                                   : class_is_subtype(node_class(guard), node_class(check)));
}

static Node *last_implied_check(const Block *block)
{
    Node *check = NULL;
    for (Node *node = block->first; node != block->last; node = node->next)
        if (!is_unaffected(node, block->last->inputs[0]))
            check = is_implied(node, block->last) ? node : NULL;
    return check;
}

/* A check goes on past each guard of a chain, since later blocks come later. */
void sink_checks(Graph *g)
{
    FOR_EACH_BLOCK (block, g) {
        Op guard = block->last->op;
        if (guard != OP_if_instance_exact && guard != OP_if_not_instance_exact)
            continue;
        for (Node *check; (check = last_implied_check(block));) {
            block_remove(check);
            block_insert_before(block->successors[guard == OP_if_instance_exact]->first, check);
        }
    }
}
