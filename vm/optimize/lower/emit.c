/* Assembles the blocks, in the order that layout.c has chosen. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vm/code/assembler.h"
#include "vm/code/optimized.h"
#include "vm/optimize/lower/layout.h"
#include "vm/optimize/lower/lower.h"
#include "vm/optimize/lower/shares.h"

#define MAX_COPIES_IN_A_ROW 3

typedef struct {
    Graph *graph;
    Assembler assembler;
    Optimized *optimized;
    VECTOR(const Scope *) scopes;
    const Scope *scope;
    SiteNote note;
    VECTOR(SiteHint) hints;
    SiteHint hint;
    BytecodeShares shares;
} Emitter;

static StateValue describe_value(const StateEntry *entry)
{
    const Node *node = entry->value;
    StateValue value = {entry->to, SOURCE_CONSTANT, entry->width};
    if (!node_is_constant(node)) {
        value.source = entry->width == WIDTH_REF ? SOURCE_REF_SLOT : SOURCE_SLOT;
        value.bits = node->slot;
    } else if (node->op == OP_constant_ref) {
        value.source = SOURCE_CONSTANT_REF;
        value.bits = (uint64_t)IMMEDIATE(node, slot);
    } else if (node->op == OP_new) {
        value.source = SOURCE_OBJECT;
        value.bits = node->object_number;
    } else {
        value.bits = (uint64_t)(node->op == OP_constant_class ? IMMEDIATE(node, mirror) : node_number(node));
    }
    return value;
}

static const ExitState *describe_state(Graph *g, State *state)
{
    if (!state || state->emitted)
        return state ? state->emitted : NULL;
    ExitState *emitted = graph_allocate_lasting(g, sizeof *emitted + state->count * sizeof(StateValue));
    *emitted = (ExitState){describe_state(g, state->caller), state->code, state->site,
                           .count = (uint16_t)state->count};
    if (state->object) {
        emitted->site = class_id(state->object->type.class);
        emitted->object = (uint16_t)state->object->object_number;
    }
    for (uint32_t i = 0; i < state->count; i++)
        emitted->values[i] = describe_value(&state->entries[i]);
    return state->emitted = emitted;
}

/* Notes where the sites emitted since the last call belong. */
static void account_for_sites(Emitter *e)
{
    for (; e->scopes.count < e->assembler.sites.count; e->note = (SiteNote){0}) {
        VECTOR_PUSH(&e->hints, e->hint);
        e->hint.is_transient = false;
        VECTOR_PUSH(&e->scopes, e->scope);
        if (e->graph->plan)
            VECTOR_PUSH(&e->graph->plan->notes, e->note);
    }
}

/* A node with no place in the source has that of the one before. */
static void take_place_of(Emitter *e, const Node *node)
{
    if (node->scope) {
        e->scope = node->scope;
        e->assembler.bci = node->bci;
    }
}

static Instruction prepare(Emitter *e, const Node *node)
{
    account_for_sites(e);
    e->hint.is_transient = node->is_transient;
    e->note.hides_constant = node->is_private;
    take_place_of(e, node);
    e->assembler.link = node->state ? e->optimized->states.count : 0;
    if (node->state)
        VECTOR_PUSH(&e->optimized->states, describe_state(e->graph, node->state));
    Instruction instruction = {node->op, node->slot, node->input_count};
    Input *inputs = instruction.fixed_inputs;
    if (node->input_count > MAX_FIXED_ARGUMENTS)
        instruction.listed_inputs = inputs = graph_allocate(e->graph, node->input_count, sizeof(Input));
    for (unsigned i = 0; i < node->input_count; i++)
        inputs[i] = (Input){node->inputs[i]->slot, node->input_is_ref && node->input_is_ref[i]};
    memcpy(instruction.immediates, node->immediates, sizeof node->immediates);
    return instruction;
}

static void emit_node(Emitter *e, const Node *node, uint16_t slot)
{
    Instruction instruction = prepare(e, node);
    instruction.out = slot;
    if (node->op == OP_constant)
        assembler_emit_constant(&e->assembler, slot, node_number(node));
    else
        assembler_emit(&e->assembler, &instruction);
}

static void emit_phi_moves(Emitter *e, const Block *from)
{
    Node *phis = from->successors[0]->phis;
    uint32_t count = 0, edge = phis ? block_edge_index(from) : 0;
    FOR_EACH_NODE (phi, phis)
        count++;
    Move *moves = graph_allocate(e->graph, 3 * (size_t)count, sizeof(Move)), *ordered = moves + count;
    count = 0;
    FOR_EACH_NODE (phi, phis)
        if (!node_is_constant(phi->inputs[edge]))
            moves[count++] = (Move){phi->slot, phi->inputs[edge]->slot};
    count = moves_order(moves, count, (uint16_t)(e->graph->frame_slots - RESERVED_SLOTS), ordered);
    for (uint32_t i = 0; i < count; i++)
        assembler_emit_move(&e->assembler, ordered[i].to, ordered[i].from);
    FOR_EACH_NODE (phi, phis)
        if (node_is_constant(phi->inputs[edge]))
            emit_node(e, phi->inputs[edge], phi->slot);
}

/* It starts again after a poll, with the slots changed. So its cell may not be one that is overwritten when
 * the code is superseded or dropped. */
static void emit_vector_loop(Emitter *e, const Block *from)
{
    Assembler *a = &e->assembler;
    if (!a->sites.count || op_has(a->sites.items[a->sites.count - 1].op, OP_EMPTY))
        assembler_emit(a, &(Instruction){OP_nop});
    account_for_sites(e);
    take_place_of(e, from->vector_place);
    assembler_emit(a, from->vector_loop);
}

static void emit_switch(Emitter *e, const Block *block)
{
    Label *labels = graph_allocate(e->graph, block->successor_count, sizeof(Label));
    for (uint32_t i = 0; i < block->successor_count; i++)
        labels[i] = block_destination(block->successors[i])->label;
    Instruction instruction = prepare(e, block->last);
    instruction.target = labels[0];
    assembler_emit_switch(&e->assembler, &instruction, labels + 1, block->keys, block->successor_count - 1);
}

/* Returns the successor that the branch leaves to whatever follows it. */
static Block *emit_branch(Emitter *e, const Block *block, const Block *next)
{
    Block *taken = block->successors[0], *other = block->successors[1];
    Instruction instruction = prepare(e, block->last);
    if (block_destination(taken) == next ||
        (block_destination(other) != next && other->frequency > taken->frequency)) {
        Op general = op_infos[instruction.op].general_form;
        instruction.op =
            general ? op_infos[op_infos[general].negation].constant_form : op_infos[instruction.op].negation;
        other = taken;
        taken = block->successors[1];
    }
    instruction.target = block_destination(taken)->label;
    float total = taken->frequency + other->frequency;
    e->note.is_branch = true;
    e->note.taken_percent = (uint8_t)(total > 0 ? 100 * (taken->frequency / total) : 50);
    shares_note_branch(&e->shares, &e->assembler, taken, other);
    assembler_emit(&e->assembler, &instruction);
    return other;
}

static uint8_t heat_of(const Graph *g, const Block *block)
{
    int heat = HEAT_OF_ENTRY + ilogbf((1.5F * block->frequency + FLT_MIN) / (g->entry->frequency + 1));
    return (uint8_t)(heat < 0 ? 0 : heat < 2 * HEAT_OF_ENTRY ? heat : 2 * HEAT_OF_ENTRY);
}

static void emit_block(Emitter *e, Block *block, const Block *next)
{
    account_for_sites(e);
    e->hint.heat = heat_of(e->graph, block);
    assembler_bind(&e->assembler, block->label);
    for (unsigned copies = 0;; copies++) {
        shares_note_block(&e->shares, &e->assembler, block);
        const Node *node = block->first;
        for (; node != block->last; node = node->next)
            emit_node(e, node, node->slot);
        if (node_has(node, OP_SWITCHES)) {
            emit_switch(e, block);
            return;
        }
        if (!block->successor_count) {
            emit_node(e, node, 0);
            return;
        }
        if (node->op == OP_jump)
            emit_phi_moves(e, block);
        if (block->vector_loop)
            emit_vector_loop(e, block);
        block = block_destination(node->op == OP_jump ? block->successors[0] : emit_branch(e, block, next));
        if (block == next)
            return;
        if (copies == MAX_COPIES_IN_A_ROW || node->op != OP_jump || !block_is_worth_copying(block)) {
            assembler_emit_jump(&e->assembler, block->label);
            return;
        }
    }
}

#define VECTOR_MOVE(to, from)            \
    do {                                 \
        memcpy(to, from, sizeof *(to));  \
        memset(from, 0, sizeof *(from)); \
    } while (0)

/* For a vector of pointers that will grow no more. */
#define VECTOR_TRIM(vector)                                                                        \
    do {                                                                                           \
        if ((vector)->count)                                                                       \
            (vector)->items = xrealloc((void *)(vector)->items, (vector)->count * sizeof(void *)); \
        (vector)->capacity = (vector)->count;                                                      \
    } while (0)

static Code *finish(Emitter *e)
{
    Graph *g = e->graph;
    account_for_sites(e);
    Code *code = assembler_finish(&e->assembler, g->root->method, g->frame_slots);
    assembler_release(&e->assembler);
    shares_finish(&e->shares, code);
    Optimized *optimized = e->optimized;
    if (!code) {
        g->lacked_memory = true;
        free((void *)e->scopes.items);
        free(e->hints.items);
        free((void *)optimized->states.items);
        free(optimized);
        return NULL;
    }
    code->scopes = xrealloc((void *)e->scopes.items, e->scopes.count * sizeof(Scope *));
    optimized->hints = xrealloc(e->hints.items, e->hints.count * sizeof(SiteHint));
    code->optimized = optimized;
    code->constants = g->kept;
    optimized->source = g->root;
    optimized->entry_site = g->entry_site;
    optimized->has_handlers = g->has_handlers;
    VECTOR_MOVE(&optimized->assumptions, &g->assumptions);
    VECTOR_TRIM(&optimized->assumptions);
    VECTOR_TRIM(&optimized->states);
    uint32_t *inlined = graph_allocate_lasting(g, (g->inlined.count + 1) * sizeof *inlined);
    for (uint32_t i = 0; i < g->inlined.count; i++)
        inlined[i] = g->inlined.items[i];
    optimized->inlined = inlined;
    optimized->records = g->lasting;
    g->lasting = NULL;
    return code;
}

static void reserve_records(Graph *g)
{
    size_t size_bytes = ALIGN_UP((g->inlined.count + 1) * sizeof(uint32_t), sizeof(uint64_t));
    FOR_EACH_BLOCK (block, g)
        FOR_EACH_NODE (node, block->first)
            for (State *state = node->state; state && !state->measured; state = state->caller) {
                state->measured = true;
                size_bytes +=
                    ALIGN_UP(sizeof(ExitState) + state->count * sizeof(StateValue), sizeof(uint64_t));
            }
    graph_reserve_lasting(g, size_bytes);
}

Code *emit_code(Graph *g)
{
    reserve_records(g);
    Emitter e = {.graph = g, .optimized = xcalloc(1, sizeof(Optimized)), .scope = g->root_scope};
    VECTOR_PUSH(&e.optimized->states, NULL);
    FOR_EACH_BLOCK (block, g)
        block->label = assembler_new_label(&e.assembler);
    /* A record wants to know how often the code is entered. */
    if (g->plan)
        assembler_emit(&e.assembler, &(Instruction){OP_count_calls});
    for (Block **at = lay_out(g); *at; at++) {
        /* The first cell is overwritten when the code is superseded, so no loop may lead back to it. */
        if (!e.assembler.words.count && !g->entry_site && (*at)->predecessor_count > 1)
            assembler_emit(&e.assembler, &(Instruction){OP_nop});
        emit_block(&e, *at, at[1]);
    }
    if (g->has_probation) {
        account_for_sites(&e);
        e.scope = g->root_scope;
        e.assembler.bci = 0;
        assembler_emit(&e.assembler, &(Instruction){OP_probation, .target = g->entry->label});
    }
    return finish(&e);
}
