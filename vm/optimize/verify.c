/* Trusts nothing that the passes have worked out: it finds the dominators again from the edges alone. */
#include "vm/optimize/verify.h"

#include <stdlib.h>
#include <string.h>

#include "vm/code/instruction.h"
#include "vm/decode/decoder.h"
#include "vm/decode/liveness.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/optimizer.h"
#include "vm/vector/program.h"

#define AT_BLOCK_END UINT32_MAX

typedef struct {
    const Graph *graph;
    const char *pass;
    const Block **dominators; /* By Block.order. */
    const Node **present;     /* By id: the nodes that some block lists. */
    uint32_t *positions;      /* By id: 0 for a phi, and from 1 along the block. */
} Verifier;

/* Where a value is read. */
typedef struct {
    const Node *reader;
    const Block *block;
    uint32_t position;
} Use;

static const char *node_name(const Node *node)
{
    return node->op == NODE_PHI ? "phi" : node->op == NODE_PARAMETER ? "parameter" : op_infos[node->op].name;
}

static void check(const Verifier *v, bool holds, const Node *node, const char *problem)
{
    if (!holds)
        fatal("bad graph of %s after %s: %s, at node %u (%s)", method_external_name(v->graph->root->method),
              v->pass, problem, node->id, node_name(node));
}

static const Block *meet(const Verifier *v, const Block *a, const Block *b)
{
    while (a != b) {
        if (a->order > b->order)
            a = v->dominators[a->order];
        else
            b = v->dominators[b->order];
    }
    return a;
}

static void find_dominators(const Verifier *v)
{
    v->dominators[0] = v->graph->entry;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_BLOCK (block, v->graph) {
            const Block *found = NULL;
            for (uint32_t i = 0; i < block->predecessor_count; i++)
                if (v->dominators[block->predecessors[i]->order])
                    found = found ? meet(v, found, block->predecessors[i]) : block->predecessors[i];
            changed |= found && found != v->dominators[block->order];
            v->dominators[block->order] = found ?: v->graph->entry;
        }
    }
}

static bool dominates(const Verifier *v, const Block *dominator, const Block *block)
{
    return meet(v, dominator, block) == dominator;
}

static bool lists(Block *const *blocks, uint32_t count, const Block *block)
{
    while (count > 0 && blocks[count - 1] != block)
        count--;
    return count > 0;
}

static bool is_in_graph(const Graph *g, const Block *block)
{
    return block->order < g->block_count && g->blocks[block->order] == block;
}

static void verify_edges(const Verifier *v, const Block *block)
{
    const Node *end = block->last;
    check(v, end->op < OP_COUNT, end, "a block ends in no instruction");
    uint32_t ways_out = end->op == OP_jump               ? 1
                        : node_has(end, OP_SWITCHES)     ? block->successor_count
                        : op_infos[end->op].label_offset ? 2
                                                         : 0;
    check(v, ways_out || node_has(end, OP_ENDS), end, "a block has no end");
    check(v, block->successor_count == ways_out, end, "the successors do not suit the block's end");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const Block *successor = block->successors[i];
        check(v, lists(successor->predecessors, successor->predecessor_count, block), end,
              "a successor does not list its predecessor");
        check(v, end->op == OP_jump || (successor->predecessor_count == 1 && !successor->phis), end,
              "a branch shares a successor");
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const Block *predecessor = block->predecessors[i];
        check(v,
              is_in_graph(v->graph, predecessor) &&
                  lists(predecessor->successors, predecessor->successor_count, block),
              end, "a predecessor does not lead to the block");
    }
}

static void enrol(const Verifier *v, const Node *node, const Block *block, uint32_t position)
{
    check(v, node->block == block, node, "a node names another block than its own");
    check(v, !v->present[node->id], node, "a node is listed twice");
    check(v, !node->replacement, node, "a replaced node is still listed");
    v->present[node->id] = node;
    v->positions[node->id] = position;
}

static void enrol_nodes(const Verifier *v, const Block *block)
{
    FOR_EACH_NODE (phi, block->phis) {
        check(v, phi->op == NODE_PHI && phi->input_count == block->predecessor_count, phi,
              "a phi lacks an input for each predecessor");
        enrol(v, phi, block, 0);
    }
    uint32_t position = 0;
    FOR_EACH_NODE (node, block->first) {
        check(v, node->op < OP_COUNT && (node == block->last) == !node->next, node, "a node is out of place");
        check(v, node == block->last || !(node_has(node, OP_ENDS) || op_infos[node->op].label_offset), node,
              "a block goes on after its end");
        enrol(v, node, block, ++position);
    }
}

/* KIND_ANY if the node does not tell. Null is the number 0. */
static Kind kind_of(const Node *value)
{
    if (value->op >= OP_COUNT || (value->op == OP_constant && !node_number(value)))
        return KIND_ANY;
    return value->op == OP_constant ? KIND_I64 : op_infos[value->op].out_kind;
}

static void verify_use(const Verifier *v, Use use, const Node *value, Kind wanted)
{
    check(v, value && !value->replacement, use.reader, "a use of a value that was replaced");
    Kind kind = kind_of(value);
    check(v, kind != KIND_NONE, use.reader, "a use of a node that has no result");
    check(v, kind == KIND_ANY || wanted == KIND_ANY || (kind == KIND_REF) == (wanted == KIND_REF), use.reader,
          "a reference and a number are confused");
    if (!value->block) {
        check(v, value->op != OP_new, use.reader, "a use of an object that is never allocated");
        return;
    }
    check(v, v->present[value->id] == value, use.reader, "a use of a value that was dropped");
    check(v,
          value->block == use.block ? v->positions[value->id] < use.position
                                    : dominates(v, value->block, use.block),
          use.reader, "a value does not dominate its use");
}

static bool has_record(const State *state, const Node *object)
{
    while (state && state->object != object)
        state = state->caller;
    return state;
}

/* Whatever first-level code may read after the exit has a value. */
static void verify_complete(const Verifier *v, const Node *reader, const State *frame, bool is_innermost)
{
    const Liveness *liveness =
        frame->caller ? liveness_of_reads((Code *)frame->code) : graph_root_liveness(v->graph);
    const SiteLiveness *site = &liveness->sites[frame->site];
    bool starts_again = node_has(reader, OP_DECLINES | OP_EMPTY) || !node_may_throw(reader);
    LiveSet needed = !is_innermost ? site->across : starts_again ? site->before : site->thrown;
    const StateEntry *entry = frame->entries, *end = entry + frame->count;
    for (LiveWalk live = live_slots(liveness, needed); live_walk_next(&live);) {
        while (entry < end && entry->to < live.slot)
            entry++;
        check(v, entry < end && entry->to == live.slot && (entry->width == WIDTH_REF) == live.is_ref, reader,
              "a state lacks a live slot");
    }
}

static void verify_state(const Verifier *v, Use use, const State *first)
{
    uint32_t total_slots = 0;
    for (const State *state = first; state; state = state->caller) {
        check(v, state->code || !total_slots, use.reader, "an object's record lies among the frames");
        if (state->code) {
            check(v, state->site < state->code->site_count, use.reader, "a state names no site");
            verify_complete(v, use.reader, state, !total_slots);
            total_slots += state->code->frame_slots;
        }
        for (const StateEntry *entry = state->entries; entry < state->entries + state->count; entry++) {
            check(v, !state->code || entry->to < state->code->frame_slots - 1, use.reader,
                  "a state writes outside its frame");
            if (!has_record(first, entry->value))
                verify_use(v, use, entry->value, entry->width == WIDTH_REF ? KIND_REF : KIND_I64);
        }
    }
    check(v, total_slots <= MAX_UNCHECKED_FRAME_SLOTS, use.reader, "a state's frames are too large");
}

static Kind input_kind(const Node *node, unsigned index)
{
    if (node_has(node, OP_VARIADIC))
        return node->input_is_ref[index] ? KIND_REF : KIND_I64;
    return op_infos[node->op].input_kinds[index];
}

static void verify_uses(const Verifier *v, const Block *block)
{
    check(v, !block->dominator || dominates(v, block->dominator, block), block->last,
          "a block names a dominator that is none");
    FOR_EACH_NODE (phi, block->phis)
        for (unsigned i = 0; i < phi->input_count; i++)
            verify_use(v, (Use){phi, block->predecessors[i], AT_BLOCK_END}, phi->inputs[i], KIND_ANY);
    FOR_EACH_NODE (node, block->first) {
        Use use = {node, block, v->positions[node->id]};
        check(v, node_has(node, OP_VARIADIC) || node->input_count == op_infos[node->op].input_count, node,
              "a node has the wrong number of inputs");
        for (unsigned i = 0; i < node->input_count; i++)
            verify_use(v, use, node->inputs[i], input_kind(node, i));
        check(v,
              node->state || !(node_has(node, OP_DECLINES) || node->op == OP_exit || node->op == OP_assume),
              node, "a way out has no state");
        verify_state(v, use, node->state);
    }
}

void verify_graph(Graph *g, const char *pass)
{
    Verifier v = {g, pass, graph_allocate(g, g->block_count, sizeof(Block *)),
                  graph_allocate(g, g->node_count, sizeof(Node *)),
                  graph_allocate(g, g->node_count, sizeof(uint32_t))};
    FOR_EACH_BLOCK (block, g) {
        enrol_nodes(&v, block);
        verify_edges(&v, block);
    }
    find_dominators(&v);
    FOR_EACH_BLOCK (block, g)
        verify_uses(&v, block);
}

/* Slots. A block's `values` says what each slot is certain to hold at its end, and is null until the block
 * has been run. Each round can only make that less, so a check that fails early would fail in the end too. */

static void read_slot(const Verifier *v, Node *const *slots, const Node *reader, const Node *value)
{
    check(v, node_is_constant(value) || (value->slot < v->graph->frame_slots && slots[value->slot] == value),
          reader, "a slot does not hold the value that is read from it");
}

static void write_slot(const Verifier *v, Node **slots, Node *value)
{
    check(v, value->slot < v->graph->frame_slots - RESERVED_SLOTS, value, "a slot is outside the frame");
    slots[value->slot] = value;
}

static void enter_block(const Verifier *v, const Block *block, Node **slots)
{
    const Graph *g = v->graph;
    memset((void *)slots, 0, g->frame_slots * sizeof(Node *));
    for (uint32_t i = 0; block == g->entry && i < g->parameters.count; i++)
        write_slot(v, slots, g->parameters.items[i]);
    bool first = true;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        Node *const *arriving = block->predecessors[i]->values;
        if (!arriving)
            continue;
        for (uint32_t slot = 0; slot < g->frame_slots; slot++)
            slots[slot] = first || slots[slot] == arriving[slot] ? arriving[slot] : NULL;
        first = false;
        FOR_EACH_NODE (phi, block->phis)
            read_slot(v, arriving, phi, phi->inputs[i]);
    }
    FOR_EACH_NODE (phi, block->phis)
        write_slot(v, slots, phi);
}

static void run_block(const Verifier *v, const Block *block, Node **slots)
{
    enter_block(v, block, slots);
    FOR_EACH_NODE (node, block->first) {
        for (unsigned i = 0; i < node->input_count; i++) {
            check(v, !node_is_constant(node->inputs[i]), node, "a constant has no place");
            read_slot(v, slots, node, node->inputs[i]);
        }
        FOR_EACH_STATE_USE (use, node)
            read_slot(v, slots, node, use->value);
        if (op_infos[node->op].out_offset)
            write_slot(v, slots, node);
    }
}

/* Vector loops. */

static bool has_lanes(const VectorStep *step)
{
    return step->size_bytes && step->kind != STEP_LIMIT && !(step_is_linear(step) && step->spares_lanes);
}

/* The others it needs only as a start and a stride. */
static bool reads_lanes(const VectorProgram *program, const VectorStep *step, unsigned index)
{
    bool is_array = index == 0 && (step_accesses_array(step) || step->kind == STEP_BOUNDS);
    if (is_array && step->kind == STEP_GATHER)
        return !program->steps[step->inputs[0]].is_uniform;
    return !is_array && !step_is_linear(step) && !(index == 1 && step_walks_array(step));
}

static void verify_step(const Verifier *v, const Node *at, const VectorProgram *program, unsigned index)
{
    const VectorStep *steps = program->steps, *step = &steps[index];
    check(v, !index || step_stores(step) || !step_stores(step - 1), at, "a vector step follows a store");
    check(v, !index || !step_stores(step - 1) || step[-1].position < step->position, at,
          "a vector loop's stores are out of order");
    for (unsigned i = 0; i < step->input_count; i++) {
        check(v, step->inputs[i] < index, at, "a vector step comes before its input");
        const VectorStep *input = &steps[step->inputs[i]];
        check(v, reads_lanes(program, step, i) ? has_lanes(input) : step_is_linear(input), at,
              "a vector step cannot read its input");
        check(v, !step_stores(step) || input->kind != STEP_LOAD || !input->spares_lanes, at,
              "a vector store reads an array");
    }
    if (step->kind == STEP_LINK)
        check(v,
              step->inputs[step->bits] == index - 1 &&
                  (step[-1].kind == STEP_LINK || (step[-1].kind == STEP_CARRIED && step[-1].bits >= index)),
              at, "a link is in no chain");
    if (step->kind != STEP_CARRIED)
        return;
    check(v,
          step->bits < program->count && step->bits != index && !steps[step->bits].spares_lanes &&
              steps[step->bits].size_bytes == step->size_bytes,
          at, "a carried value has no source");
    for (unsigned i = index + 1; i <= step->bits; i++)
        check(v, steps[i].kind == STEP_LINK, at, "a chain is broken");
}

/* The program reads the slots that the loop starts with, and leaves each phi ready for a later round. */
static void verify_vector_loop(const Verifier *v, const Block *entry, Node **slots)
{
    const VectorProgram *program = (const VectorProgram *)IMMEDIATE(entry->vector_loop, program);
    const Block *header = entry->successors[0];
    check(v, entry->last->op == OP_jump && header->order > entry->order && header->loop == header,
          entry->last, "a vector loop comes before no loop");
    enter_block(v, header, slots);
    for (unsigned i = 0; i < program->count; i++) {
        const VectorStep *step = &program->steps[i];
        const Node *value = entry->vector_values[i];
        verify_step(v, header->last, program, i);
        if (step->kind != STEP_SLOT && !step_writes_slot(step))
            continue;
        check(v, step->slot < v->graph->frame_slots && slots[step->slot] == value, value,
              "a vector step's slot does not hold its value");
        check(v, step_writes_slot(step) == (value->block == header), value,
              "a vector step mistakes whether its value changes");
    }
    for (unsigned i = 0; i < entry->vector_loop->input_count; i++)
        check(v, slots[entry->vector_loop->fixed_inputs[i].slot], header->last,
              "a vector loop tests an empty slot");
    FOR_EACH_NODE (phi, header->phis) {
        unsigned writers = 0;
        for (unsigned i = 0; i < program->count; i++)
            writers += step_writes_slot(&program->steps[i]) && program->steps[i].slot == phi->slot;
        check(v, writers == 1, phi, "a vector loop does not write a phi once");
    }
}

void verify_slots(Graph *g)
{
    Verifier v = {g, "slots"};
    size_t size_bytes = g->frame_slots * sizeof(Node *);
    Node **slots = graph_allocate(g, 1, size_bytes);
    FOR_EACH_BLOCK (block, g)
        block->values = NULL;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_BLOCK (block, g) {
            run_block(&v, block, slots);
            changed |= !block->values || memcmp((void *)block->values, (void *)slots, size_bytes) != 0;
            block->values =
                memcpy(block->values ?: graph_allocate(g, 1, size_bytes), (void *)slots, size_bytes);
        }
    }
    FOR_EACH_BLOCK (block, g)
        if (block->vector_loop)
            verify_vector_loop(&v, block, slots);
}

/* Finished code. */

static void check_site(const Code *code, const Site *site, bool holds, const char *problem)
{
    if (!holds)
        fatal("bad optimised code of %s: %s, at offset %u (%s)", method_external_name(code->method), problem,
              site->offset, op_infos[site->op].name);
}

static void verify_site(const Code *code, const Site *site)
{
    uint32_t limit = code->frame_slots - 1;
    Instruction instruction = instruction_read(code, site);
    check_site(code, site, !op_infos[site->op].out_offset || instruction.out < limit,
               "a result is outside the frame");
    for (uint32_t i = 0; i < instruction.input_count; i++)
        check_site(code, site, instruction_inputs(&instruction)[i].slot < limit,
                   "an input is outside the frame");
    FOR_EACH_SLOT_READ (value, site->link ? exit_state_of(code, site) : NULL)
        check_site(code, site, value->bits < limit, "a state reads outside the frame");
}

/* The next instruction stores its input before it exits, but a call's state is read too late for that. */
static void verify_transient(const Code *code, const Liveness *maps, uint32_t index)
{
    const Site *site = &code->sites[index], *next = site + 1;
    check_site(code, site, op_infos[site->op].out_offset && index + 1 < code->site_count,
               "a transient site has no result, or no reader");
    uint16_t slot = instruction_read(code, site).out;
    bool is_overwritten = op_infos[next->op].out_offset && instruction_read(code, next).out == slot;
    bool is_needed = slot_is_live(maps, maps->sites[index + 1].across, slot);
    if (next->link && !op_has(next->op, OP_CALL))
        is_needed = !op_has(next->op, OP_ENDS) && !is_overwritten &&
                    slot_is_live(maps, maps->sites[index + 2].before, slot);
    check_site(code, site, !is_needed, "a transient result is needed later");
}

void verify_code(const Graph *g, Code *code)
{
    check_site(code, code->sites, code->frame_slots <= MAX_UNCHECKED_FRAME_SLOTS, "the frame is too large");
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++)
        verify_site(code, site);
    /* A stack map names only slots that the checks above have seen read. */
    const Liveness *maps = engine_liveness(code), *source = graph_root_liveness(g);
    for (uint32_t i = 0; i < code->site_count; i++)
        if (code->optimized->hints[i].is_transient)
            verify_transient(code, maps, i);
    LiveWalk given = live_slots(source, source->sites[g->entry_site].before);
    for (LiveWalk live = live_slots(maps, maps->sites[0].before); live_walk_next(&live);) {
        bool found = false;
        while (!found && live_walk_next(&given))
            found = given.slot == live.slot;
        check_site(code, code->sites, found && given.is_ref == live.is_ref,
                   "a stack map names a slot that nothing has written");
    }
}
