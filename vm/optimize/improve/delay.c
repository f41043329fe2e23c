/* Moves an allocation to where the object first leaves the graph. The object is split in two: the old one
 * stays inside, so that escape_replace_objects turns it into values, and a new one is made from those. A path
 * that never comes there allocates nothing, and the stores into the new object need no barrier. */
#include <stdlib.h>
#include <string.h>

#include "vm/optimize/graph/flow.h"
#include "vm/optimize/improve/improve.h"

#define MAX_STORED_FIELDS 16
/* An allocation is worth moving if it runs at least this often for each entry to the code. */
#define MIN_FREQUENCY 0.1F

typedef struct {
    Graph *graph;
    Node *object;
    Node *point; /* The new object is made before this, which dominates every use that lets it out. */
    const Node *stores[MAX_STORED_FIELDS]; /* One for each field that is written before that. */
    uint32_t store_count;
} Delay;

static bool lets_out(const Node *node, const Node *object)
{
    for (unsigned i = node_accesses_field(node); i < node->input_count; i++)
        if (node->inputs[i] == object)
            return true;
    FOR_EACH_HANDLED_USE (use, node)
        if (use->value == object)
            return true;
    return false;
}

static bool feeds_phi(const Block *block, const Node *object)
{
    const Block *next = block->last->op == OP_jump ? block->successors[0] : NULL;
    for (const Node *phi = next ? next->phis : NULL; phi; phi = phi->next)
        for (unsigned i = 0; i < phi->input_count; i++)
            if (phi->inputs[i] == object && next->predecessors[i] == block)
                return true;
    return false;
}

/* The first node of the block that lets the object out, or null. */
static Node *first_way_out(const Block *block, const Node *object)
{
    FOR_EACH_NODE (node, block->first)
        if (lets_out(node, object))
            return node;
    return feeds_phi(block, object) ? block->last : NULL;
}

static Node *find_point(const Graph *g, const Node *object)
{
    Block *block = NULL;
    for (Block **at = g->blocks + object->block->order; *at; at++)
        if (first_way_out(*at, object))
            block = block ? common_dominator(block, *at) : *at;
    while (block && block->loop != object->block->loop && block != object->block)
        block = block->dominator;
    return block ? first_way_out(block, object) ?: block->last : NULL;
}

static bool uses(const Node *node, const Node *object)
{
    FOR_EACH_STATE_USE (use, node)
        if (use->value == object)
            return true;
    return node->input_count && node->inputs[0] == object;
}

static bool note_store(Delay *d, const Node *store)
{
    for (uint32_t i = 0; i < d->store_count; i++)
        if (IMMEDIATE(d->stores[i], offset) == IMMEDIATE(store, offset))
            return d->stores[i]->op == store->op;
    if (d->store_count == MAX_STORED_FIELDS)
        return false;
    d->stores[d->store_count++] = store;
    return true;
}

/* Marks as `visited` the blocks that the point leads to before the object is made again. */
static void mark_later_blocks(const Delay *d)
{
    FOR_EACH_BLOCK (block, d->graph)
        block->visited = false;
    for (bool changed = true; changed;) {
        changed = false;
        for (Block **at = d->graph->blocks + d->object->block->order + 1; *at; at++)
            for (uint32_t i = 0; i < (*at)->predecessor_count && !(*at)->visited; i++)
                if ((*at)->predecessors[i]->visited || (*at)->predecessors[i] == d->point->block)
                    changed = (*at)->visited = true;
    }
}

/* Lists the stores before the point. False if some use may or may not come after it, or if nothing is gained.
 */
static bool study_uses(Delay *d)
{
    const Block *home = d->object->block, *there = d->point->block;
    bool gains = there->frequency < 0.75F * home->frequency, may_collect = false;
    mark_later_blocks(d);
    for (Block **at = d->graph->blocks + home->order; *at; at++) {
        if (*at != there && block_dominates(there, *at))
            continue;
        for (const Node *node = *at == home ? d->object->next : (*at)->first; node && node != d->point;
             node = node->next) {
            may_collect |= node_has(node, OP_CALL | OP_COLLECTS);
            if (!uses(node, d->object))
                continue;
            bool stores = node_family(node) == FAMILY_put_field && node->inputs[0] == d->object;
            if ((*at)->visited || (stores && !note_store(d, node)))
                return false;
            gains |= stores && may_collect;
        }
    }
    return gains;
}

/* A state that holds the object is shared by nodes on both sides of the point, so it is copied. */
static State *renamed_state(Graph *g, State *state, const Node *object, Node *made)
{
    if (!state)
        return NULL;
    State *caller = renamed_state(g, state->caller, object, made);
    bool changes = caller != state->caller;
    for (uint32_t i = 0; i < state->count; i++)
        changes |= state->entries[i].value == object;
    if (!changes)
        return state;
    size_t size_bytes = sizeof *state + state->count * sizeof(StateEntry);
    State *copy = memcpy(graph_allocate(g, 1, size_bytes), state, size_bytes);
    copy->caller = caller;
    for (uint32_t i = 0; i < copy->count; i++)
        if (copy->entries[i].value == object)
            copy->entries[i].value = made;
    return copy;
}

static void rename_inputs(Node *node, const Node *object, Node *made)
{
    for (unsigned i = 0; i < node->input_count; i++)
        if (node->inputs[i] == object)
            node->inputs[i] = made;
}

static void split_object(const Delay *d)
{
    Graph *g = d->graph;
    Node *made = node_new_like(g, d->object, OP_new, NULL, NULL);
    memcpy(made->immediates, d->object->immediates, sizeof made->immediates);
    made->type = d->object->type;
    FOR_EACH_BLOCK (block, g) {
        FOR_EACH_NODE (phi, block->phis)
            rename_inputs(phi, d->object, made);
        if (block_dominates(d->point->block, block))
            FOR_EACH_NODE (node, block == d->point->block ? d->point : block->first) {
                rename_inputs(node, d->object, made);
                node->state = renamed_state(g, node->state, d->object, made);
            }
    }
    block_insert_before(d->point, made);
    for (uint32_t i = 0; i < d->store_count; i++) {
        const Node *model = d->stores[i];
        Node *load = node_new_like(g, model, op_for_field(false, false, false, op_infos[model->op].width),
                                   d->object, NULL);
        Node *store = node_new_like(g, model, model->op, made, load);
        IMMEDIATE(load, offset) = IMMEDIATE(store, offset) = IMMEDIATE(model, offset);
        load->field = store->field = model->field;
        load->cannot_throw = store->cannot_throw = true;
        block_insert_before(d->point, load);
        block_insert_before(d->point, store);
    }
}

/* Later objects go first, since an object that is stored into one of them then leaves later too. The new
 * allocation may fail, and has no state for that, so no handler may be near. */
bool delay_allocations(Graph *g)
{
    VECTOR(Node *) objects = {0};
    FOR_EACH_BLOCK (block, g)
        FOR_EACH_NODE (node, block->first)
            if (node->op == OP_new && !node->state && block->frequency >= MIN_FREQUENCY * g->entry->frequency)
                VECTOR_PUSH(&objects, node);
    bool changed = false;
    while (objects.count) {
        Delay d = {g, VECTOR_POP(&objects)};
        d.point = escape_may_replace(g, d.object) ? find_point(g, d.object) : NULL;
        if (!d.point || !d.point->unguarded || !study_uses(&d))
            continue;
        split_object(&d);
        changed |= escape_replace_object(g, d.object);
        graph_clean(g);
    }
    free((void *)objects.items);
    return changed;
}
