#include "vm/optimize/lower/loop_body.h"

#include "vm/optimize/graph/flow.h"

static Operand operand_of(const Node *node)
{
    return node->op == OP_constant ? (Operand){NULL, node_number(node)} : (Operand){node};
}

static bool add_node(LoopBody *body, const Node *node, bool leaves_if_taken)
{
    if (node_has(node, OP_EMPTY) || node->op == OP_jump || node->op == OP_constant)
        return true;
    const OpInfo *info = &op_infos[node->op];
    bool holds_number = info->general_form != OP_NONE;
    BodyNode added = {node, holds_number ? info->general_form : node->op, node->input_count + holds_number};
    if (body->count == MAX_BODY_NODES || added.input_count > COUNT_OF(added.inputs) ||
        info->flags & OP_SWITCHES)
        return false;
    for (unsigned i = 0, k = 0; i < added.input_count; i++)
        added.inputs[i] = holds_number && i == info->constant_input
                              ? (Operand){NULL, node->immediates[info->immediate_count - 1]}
                              : operand_of(node->inputs[k++]);
    if (info->label_offset && !leaves_if_taken)
        added.op = op_infos[added.op].negation;
    body->nodes[body->count++] = added;
    return true;
}

bool loop_body_find(const Block *header, LoopBody *body)
{
    body->header = header;
    body->count = body->bytecodes = 0;
    const Block *block = header, *last;
    do {
        bool leaves_if_taken = block->successors[0]->loop != header;
        if (block->loop != header || (block != header && block->predecessor_count > 1) ||
            (block->successor_count > 1 && loop_contains(header, block->successors[!leaves_if_taken])))
            return false;
        FOR_EACH_NODE (node, block->first)
            if (!add_node(body, node, leaves_if_taken))
                return false;
        body->bytecodes += (uint32_t)block->bytecodes;
        last = block;
        block = block->successors[leaves_if_taken && block->successor_count > 1];
    } while (block != header);
    for (body->back_edge = 0; header->predecessors[body->back_edge] != last;)
        body->back_edge++;
    return true;
}

int loop_body_position(const LoopBody *body, const Node *node)
{
    int position = (int)body->count - 1;
    while (position >= 0 && body->nodes[position].node != node)
        position--;
    return position;
}

bool loop_body_is_invariant(const LoopBody *body, Operand operand)
{
    return !operand.node || !operand.node->block || operand.node->block->loop != body->header;
}

bool loop_body_counts(const LoopBody *body, const Node *phi, Operand *stride)
{
    int position = phi && phi->op == NODE_PHI && phi->block == body->header
                       ? loop_body_position(body, phi->inputs[body->back_edge])
                       : -1;
    const BodyNode *step = position < 0 ? NULL : &body->nodes[position];
    if (!step || (step->op != OP_iadd && step->op != OP_ladd))
        return false;
    bool is_first = step->inputs[0].node == phi;
    *stride = step->inputs[is_first];
    return step->inputs[!is_first].node == phi && loop_body_is_invariant(body, *stride);
}
