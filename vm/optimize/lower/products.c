/* A floating-point value that goes through a slot comes back many cycles later. So a product that the next
 * instruction adds or subtracts joins that, which leaves the accumulator to the sum; and a square reads its
 * input once. Values keep their slots. */
#include "vm/decode/liveness.h"
#include "vm/optimize/lower/lower.h"

/* The instruction that stands for both, or OP_NONE. */
static Op joined_op(const Node *product, const Node *next)
{
    static const Op ops[][5] = {{OP_fadd, OP_fsub, OP_fadd_product, OP_fsub_product, OP_fproduct_sub},
                                {OP_dadd, OP_dsub, OP_dadd_product, OP_dsub_product, OP_dproduct_sub}};
    const Op *kin = ops[product->op == OP_dmul];
    if (!product->is_transient || (next->op != kin[0] && next->op != kin[1]) ||
        next->inputs[0] == next->inputs[1])
        return OP_NONE;
    return next->op == kin[0] ? kin[2] : next->inputs[1] == product ? kin[3] : kin[4];
}

static void join_product(Graph *g, Node *before, Node *product, Op op)
{
    Node *sum = product->next, *other = sum->inputs[sum->inputs[0] == product];
    if (before && before == other && other->last_use == product->last_use &&
        !bit_test(sum->block->live_out, other->id))
        other->is_transient = true;
    sum->op = op;
    sum->input_count = 3;
    sum->inputs = graph_allocate(g, sum->input_count, sizeof(Node *));
    sum->inputs[0] = other;
    sum->inputs[1] = product->inputs[0];
    sum->inputs[2] = product->inputs[1];
    block_remove(product);
}

void join_products(Graph *g)
{
    FOR_EACH_BLOCK (block, g)
        for (Node *node = block->first, *before = NULL; node; before = node, node = node->next) {
            if (node->op != OP_fmul && node->op != OP_dmul)
                continue;
            bool is_square = node->inputs[0] == node->inputs[1];
            Op joined = is_square && node->inputs[0] == before ? OP_NONE : joined_op(node, node->next);
            if (joined != OP_NONE) {
                join_product(g, before, node, joined);
            } else if (is_square) {
                node->op = node->op == OP_dmul ? OP_dsquare : OP_fsquare;
                node->input_count = 1;
            }
        }
}
