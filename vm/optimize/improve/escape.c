/* Scalar replacement. An object whose only uses are accesses to its own fields, and states, is never
 * allocated: its fields become values, and an exit that needs it builds it.
 *
 * Building it can fail for want of memory. The frames then get null in its place, and an OutOfMemoryError. So
 * an object does not qualify if a handler may need it. */
#include <assert.h>
#include <string.h>

#include "vm/code/exit_state.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/improve/improve.h"

#define MAX_FIELDS 16
/* Replacing an object can free those that were stored in it. */
#define MAX_ROUNDS 4

typedef struct {
    Graph *graph;
    Node *object;
    uint32_t field_count;
    uint16_t offsets[MAX_FIELDS];
    uint8_t widths[MAX_FIELDS];
} Replacement;

static void mark_escapes(Graph *g)
{
    FOR_EACH_BLOCK (block, g)
        FOR_EACH_NODE (node, block->first)
            node->escapes = false;
    FOR_EACH_BLOCK (block, g) {
        FOR_EACH_NODE (phi, block->phis)
            for (unsigned i = 0; i < phi->input_count; i++)
                phi->inputs[i]->escapes |= !phi->only_holds;
        FOR_EACH_NODE (node, block->first) {
            for (unsigned i = node_accesses_field(node); i < node->input_count; i++)
                node->inputs[i]->escapes |= !node->only_holds;
            FOR_EACH_HANDLED_USE (use, node)
                use->value->escapes = true;
        }
    }
}

static int field_index(const Replacement *r, const Node *access)
{
    for (uint32_t i = 0; i < r->field_count; i++)
        if (r->offsets[i] == IMMEDIATE(access, offset))
            return (int)i;
    return -1;
}

static bool list_fields(Replacement *r)
{
    FOR_EACH_BLOCK (block, r->graph)
        FOR_EACH_NODE (node, block->first) {
            if (!node_accesses_field(node) || node->inputs[0] != r->object)
                continue;
            Width width = op_infos[node->op].width;
            /* Code behind a cast that must fail can name the fields of another class. */
            int known = field_index(r, node);
            if (known >= 0 ? r->widths[known] != width
                           : r->field_count == MAX_FIELDS ||
                                 IMMEDIATE(node, offset) >= r->object->type.class->layout.size_bytes)
                return false;
            if (known < 0) {
                r->offsets[r->field_count] = (uint16_t)IMMEDIATE(node, offset);
                r->widths[r->field_count++] = width;
            }
        }
    return true;
}

/* Puts a record of the object's fields before the node's state, if that holds the object. */
static void describe_in_state(const Replacement *r, Node *node, Node *const *values)
{
    bool held = false;
    FOR_EACH_STATE_USE (use, node)
        held |= use->value == r->object;
    if (!held)
        return;
    State *record = graph_allocate(r->graph, 1, sizeof *record + r->field_count * sizeof(StateEntry));
    *record = (State){.caller = node->state, .object = r->object, .count = r->field_count};
    for (uint32_t i = 0; i < r->field_count; i++)
        record->entries[i] = (StateEntry){values[i], r->offsets[i], r->widths[i]};
    node->state = record;
}

/* A store of a value that is too wide turns into the instruction that narrows it. */
static Node *stored_value(Node *store)
{
    Width width = op_infos[store->op].width;
    Node *value = node_resolve(store->inputs[1]);
    if (node_fits_width(value, width))
        return store->replacement = value;
    store->op = op_narrowing(width);
    store->inputs[0] = value;
    store->input_count = 1;
    store->state = NULL;
    return store;
}

static void rewrite_block(const Replacement *r, Block *block, Node *first)
{
    FOR_EACH_NODE (node, first) {
        if (!node_accesses_field(node) || node->inputs[0] != r->object)
            describe_in_state(r, node, block->values);
        else if (node_has(node, OP_READS))
            node->replacement = block->values[field_index(r, node)];
        else {
            int index = field_index(r, node);
            block->values[index] = stored_value(node);
        }
    }
}

static void let_go_in_node(Node *node, const Node *object, Node *null)
{
    for (unsigned i = 0; node->only_holds && i < node->input_count; i++)
        if (node->inputs[i] == object)
            node->inputs[i] = null;
    FOR_EACH_STATE_USE (use, node)
        if (use->only_holds && use->value == object)
            use->value = null;
}

/* The locals that only hold the object get null instead. */
static void let_go(Graph *g, const Node *object)
{
    Node *null = node_constant(g, 0);
    FOR_EACH_BLOCK (block, g) {
        FOR_EACH_NODE (phi, block->phis)
            let_go_in_node(phi, object, null);
        FOR_EACH_NODE (node, block->first)
            let_go_in_node(node, object, null);
    }
}

/* Every merge that the allocation dominates gets a phi for each field; most turn out redundant. */
static void replace(const Replacement *r)
{
    Graph *g = r->graph;
    Block *home = r->object->block;
    uint32_t first_phi = g->node_count;
    FOR_EACH_BLOCK (block, g) {
        bool dominated = block == home || (block->dominator && block->dominator->values);
        block->values = dominated ? graph_allocate(g, r->field_count + 1, sizeof(Node *)) : NULL;
        if (!dominated)
            continue;
        for (uint32_t i = 0; i < r->field_count; i++) {
            if (block == home) {
                block->values[i] = node_constant(g, 0);
            } else if (block->predecessor_count == 1) {
                block->values[i] = block->predecessors[0]->values[i];
            } else {
                block->values[i] = node_new_phi(g, block);
                block->values[i]->variable = i;
            }
        }
        rewrite_block(r, block, block == home ? r->object->next : block->first);
    }
    FOR_EACH_BLOCK (block, g)
        for (Node *phi = block->phis; phi && phi->id >= first_phi; phi = phi->next) {
            phi->input_count = (uint16_t)block->predecessor_count;
            phi->inputs = graph_allocate(g, phi->input_count, sizeof(Node *));
            for (unsigned i = 0; i < phi->input_count; i++)
                phi->inputs[i] = block->predecessors[i]->values[phi->variable];
        }
}

/* The node stays in states, where it stands for the record; having no block, it takes no slot. */
static void unlink_allocation(Node *object)
{
    block_remove(object);
    object->block = NULL;
    object->state = NULL;
}

bool escape_may_replace(const Graph *g, const Node *node)
{
    return node->op == OP_new && g->replaced_count < MAX_REPLACED_OBJECTS &&
           node->type.class->layout.kind == GC_PLAIN && node->type.class->layout.size_bytes <= UINT16_MAX;
}

bool escape_replace_object(Graph *g, Node *object)
{
    Replacement r = {g, object};
    if (!escape_may_replace(g, object) || !list_fields(&r))
        return false;
    if (g->entry_site)
        let_go(g, object);
    replace(&r);
    unlink_allocation(object);
    object->object_number = g->replaced_count++;
    return true;
}

bool escape_replace_objects(Graph *g)
{
    uint32_t at_first = g->replaced_count;
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        bool changed = false;
        mark_escapes(g);
        FOR_EACH_BLOCK (block, g)
            FOR_EACH_NODE (node, block->first)
                changed |= !node->escapes && escape_replace_object(g, node);
        if (!changed)
            break;
        graph_clean(g);
    }
    return g->replaced_count > at_first;
}
