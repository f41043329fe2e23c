/* Gives each instruction its final form, and a place to each constant that no instruction can hold. */
#include <string.h>

#include "runtime/objects/mirror.h"
#include "vm/code/passes.h"
#include "vm/decode/liveness.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"
#include "vm/optimize/improve/improve.h"
#include "vm/optimize/lower/layout.h"
#include "vm/optimize/lower/lower.h"

/* As large an object as is certain to come from the allocation buffer. */
#define MAX_FRESH_BYTES 1024

/* A null check goes if the next instruction makes the same one, which then throws in its name. */
static void absorb_null_checks(Block *block)
{
    for (Node **link = &block->first; *link; link = &(*link)->next) {
        Node *check = *link, *next = check->next;
        if (check->op != OP_null_check || !node_has(next, OP_CHECKS_NULL) ||
            node_has(next, OP_THROWS | OP_CALL | OP_COLLECTS) || next->inputs[0] != check->inputs[0])
            continue;
        /* The state of one that declines serves too, if it is the state before this very call. */
        if (node_has(next, OP_DECLINES) &&
            (next->scope->caller != check->scope || next->scope->caller_bci != check->bci))
            continue;
        next->scope = check->scope;
        next->bci = check->bci;
        next->cannot_throw = false;
        if (!node_has(next, OP_DECLINES))
            next->state = check->state;
        *link = next;
    }
}

/* Until anything can collect, a new object is young and nobody else has seen it. */
static void simplify_first_stores(Node *object)
{
    uint64_t stored[MAX_FRESH_BYTES / 64] = {0};
    for (Node **link = &object->next; *link && !node_has(*link, OP_COLLECTS | OP_CALL);) {
        Node *node = *link;
        bool initializes = node_family(node) == FAMILY_put_field && node->inputs[0] == object &&
                           IMMEDIATE(node, offset) < MAX_FRESH_BYTES;
        for (unsigned i = initializes; i < node->input_count; i++)
            if (node->inputs[i] == object)
                return;
        if (initializes && !bit_test(stored, (uint32_t)IMMEDIATE(node, offset))) {
            if (node_is(node->inputs[1], 0)) {
                *link = node->next;
                continue;
            }
            bit_set(stored, (uint32_t)IMMEDIATE(node, offset));
            if (op_infos[node->op].width == WIDTH_REF)
                node->op = OP_put_field_fresh;
        }
        link = &node->next;
    }
}

static bool uses(const Node *node, const Node *value)
{
    for (unsigned i = 0; i < node->input_count; i++)
        if (node->inputs[i] == value)
            return true;
    FOR_EACH_STATE_USE (use, node)
        if (use->value == value)
            return true;
    return false;
}

/* In a[i++] the step comes before the last use of the old value. After it, both can have one slot. */
static void sink_steps(Block *block)
{
    for (Node **link = &block->first; *link;) {
        Node *step = *link, *after = NULL;
        if (node_has(step, OP_FOLDS) && step != block->last && !node_may_throw(step) &&
            step->inputs[0]->op == NODE_PHI)
            for (Node *node = step->next; node != block->last && !uses(node, step); node = node->next)
                if (uses(node, step->inputs[0]) &&
                    !(node_has(node, OP_FOLDS) && node->inputs[0]->op == NODE_PHI))
                    after = node;
        /* It does not come between a result and the instruction that could take that from the accumulator. */
        while (after && after->next != block->last && uses(after->next, after) && !uses(after->next, step))
            after = after->next;
        if (after) {
            *link = step->next;
            step->next = after->next;
            after->next = step;
        } else {
            link = &step->next;
        }
    }
}

/* If the old value of a counter outlives its step, the two need slots of their own, and a move in each round.
 * Stepping once more at the end costs no more, and gives the loop's test its input in the accumulator. */
static void repeat_steps(Graph *g, Block *latch)
{
    Block *header = latch->last->op == OP_jump ? latch->successors[0] : NULL;
    for (Node *phi = header && block_is_header(header) ? header->phis : NULL; phi; phi = phi->next) {
        Node **input = &phi->inputs[block_edge_index(latch)], *step = *input;
        if (step->op != OP_iadd || step->inputs[0] != phi || !node_is_number(step->inputs[1]) ||
            step->block != latch)
            continue;
        bool outlives = false;
        FOR_EACH_NODE (node, step->next)
            outlives |= uses(node, phi);
        if (!outlives)
            continue;
        *input = node_new_like(g, step, OP_iadd, phi, step->inputs[1]);
        block_insert_before(latch->last, *input);
    }
}

/* A number that is stored may fit in an integer instruction. */
static void give_field_its_type(Node *node)
{
    BasicType type = node_accesses_field(node) && node->field ? node->field->type : TYPE_VOID;
    if ((type == TYPE_FLOAT || type == TYPE_DOUBLE) && !node_is_number(node->inputs[node->input_count - 1]))
        node->op = op_of_family(node_family(node), type == TYPE_FLOAT ? WIDTH_F32 : WIDTH_F64);
}

static void hold_constant(Node *node)
{
    const OpInfo *info = &op_infos[node->op];
    if (info->constant_form == OP_NONE)
        return;
    const Node *input = node->inputs[info->constant_input];
    if (!node_is_number(input) || !op_constant_fits(node->op, node_number(input)))
        return;
    node->immediates[info->immediate_count] = node_number(input);
    node->op = info->constant_form;
    node->is_private = input->is_private;
    node->input_count--;
    for (unsigned i = info->constant_input; i < node->input_count; i++)
        node->inputs[i] = node->inputs[i + 1];
}

/* Returns the link that leads to `*link`'s node once the constants that it needs stand before it. */
static Node **place_constants(Graph *g, Node **link)
{
    Node *node = *link;
    Block *entry = passes.on[PASS_HOIST] ? loop_entry(node->block->loop, node->block->frequency) : NULL;
    Block *block = entry ? entry : node->block;
    for (unsigned i = 0; i < node->input_count; i++) {
        Node *constant = node->inputs[i];
        if (!node_is_constant(constant))
            continue;
        if (!constant->copy || constant->copy->block != block) {
            Node *copy = constant->copy = node_new(g, constant->op, 0);
            memcpy(copy->immediates, constant->immediates, sizeof copy->immediates);
            copy->is_private = constant->is_private;
            if (entry) {
                block_insert_before(entry->last, copy);
            } else {
                copy->block = block;
                copy->next = node;
                *link = copy;
                link = &copy->next;
            }
        }
        node->inputs[i] = constant->copy;
    }
    return link;
}

/* One that has a slot is kept by that slot's class. */
static bool must_be_kept(const Node *constant)
{
    if (constant->op == OP_constant_class)
        return class_is_mortal(mirror_class(*constant->object));
    return constant->op == OP_constant_ref && !IMMEDIATE(constant, slot);
}

/* Every class, method and slot that the graph names was reached from the root's class or from a constant. So
 * even the constants that no instruction needs are kept. An empty array is made too: its fate tells whether
 * any frame is in the code. */
static bool keep_constants(Graph *g)
{
    int32_t count = 0;
    for (uint32_t i = 0; i < g->constants.count; i++)
        count += must_be_kept(g->constants.items[i]);
    if (ARRAY_DATA_OFFSET + (size_t)count * sizeof(RefSlot) > GC_OLD_PINNED_BYTES)
        return false;
    /* No OutOfMemoryError may come of this: the program has asked for nothing, and options could end it. */
    g->kept = *handle_new(g->thread, mirror_new_constants(g->thread, count));
    g->lacked_memory = !g->kept;
    if (!g->kept)
        return false;
    for (uint32_t i = 0; i < g->constants.count; i++) {
        Node *constant = g->constants.items[i];
        if (!must_be_kept(constant))
            continue;
        RefSlot *slot = array_slot(g->kept, --count);
        gc_store(&g->thread->mutator, slot, *constant->object);
        if (constant->op == OP_constant_ref)
            IMMEDIATE(constant, slot) = (int64_t)(uintptr_t)slot;
    }
    return true;
}

bool lower_graph(Graph *g)
{
    if (!keep_constants(g))
        return false;
    FOR_EACH_BLOCK (block, g) {
        absorb_null_checks(block);
        sink_steps(block);
        repeat_steps(g, block);
        FOR_EACH_NODE (node, block->first)
            if (node->op == OP_new && node->type.class->layout.size_bytes <= MAX_FRESH_BYTES &&
                passes.on[PASS_FOLD])
                simplify_first_stores(node);
        for (Node **link = &block->first; *link; link = &(*link)->next) {
            give_field_its_type(*link);
            hold_constant(*link);
            link = place_constants(g, link);
        }
    }
    return true;
}
