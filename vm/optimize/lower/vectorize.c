/* Turns a loop whose values have slots into a VectorProgram. The graph does not change.
 *
 * Steps are added as they are needed, inputs first. A strip stores last, so the order of the rest is free. */
#include <stdlib.h>
#include <string.h>

#include "vm/code/passes.h"
#include "vm/optimize/graph/flow.h"
#include "vm/optimize/lower/loop_body.h"
#include "vm/optimize/lower/lower.h"
#include "vm/vector/program.h"

/* The rounds that a loop must run on average, each time that it is entered. Where the instruction cannot see
 * how many will come, each try costs more. */
#define MIN_COUNTED_ROUNDS 8
#define MIN_OTHER_ROUNDS 24
#define MAX_NESTED_CHAINS 4

typedef struct {
    LoopBody body;
    bool failed;
    unsigned count;
    VectorStep steps[MAX_VECTOR_STEPS];
    Operand sources[MAX_VECTOR_STEPS]; /* What each step's value stands for. */
    uint8_t lane_readers[MAX_VECTOR_STEPS];
    const Node *carried[MAX_NESTED_CHAINS]; /* Those whose chains are being added. */
    unsigned carried_count;
} Vectorizer;

static unsigned value_of(Vectorizer *v, Operand operand, unsigned size_bytes);

static unsigned size_of_kind(Kind kind)
{
    return kind == KIND_REF                       ? sizeof(Ref)
           : kind == KIND_I32 || kind == KIND_F32 ? sizeof(int32_t)
                                                  : sizeof(int64_t);
}

/* Every index stays valid, so that nothing need be checked until the end. */
static unsigned fail(Vectorizer *v)
{
    v->failed = true;
    return 0;
}

static unsigned add_step(Vectorizer *v, Operand source, VectorStep step)
{
    if (v->count == MAX_VECTOR_STEPS)
        return fail(v);
    step.spares_lanes = step_is_linear(&step);
    v->sources[v->count] = source;
    v->steps[v->count] = step;
    return v->count++;
}

static int find_step(const Vectorizer *v, Operand operand, unsigned size_bytes)
{
    int index = (int)v->count - 1;
    while (index >= 0 &&
           (v->sources[index].node != operand.node || v->sources[index].number != operand.number ||
            v->steps[index].size_bytes != size_bytes))
        index--;
    return index;
}

/* A load can do without lanes of its own if one reader sees each element once, before any store: other
 * threads may be changing the array. */
static void read_lanes(Vectorizer *v, unsigned index, bool reads_once)
{
    VectorStep *step = &v->steps[index];
    bool is_whole = step->kind == STEP_LOAD && step->width >= WIDTH_I32 && step->width != WIDTH_REF;
    step->spares_lanes = !v->lane_readers[index]++ && reads_once && is_whole;
}

static unsigned input_of(Vectorizer *v, const BodyNode *node, unsigned index)
{
    return value_of(v, node->inputs[index], size_of_kind(op_infos[node->op].input_kinds[index]));
}

static VectorStep step_for(Vectorizer *v, const BodyNode *node, unsigned input_count)
{
    const OpInfo *info = &op_infos[node->op];
    VectorStep step = {.input_count = (uint8_t)input_count,
                       .size_bytes = info->out_offset ? (uint8_t)size_of_kind(info->out_kind) : 0,
                       .width = info->width,
                       .position = (uint8_t)(node - v->body.nodes),
                       .op = node->op};
    for (unsigned i = 0; i < input_count; i++)
        step.inputs[i] = (uint8_t)input_of(v, node, i);
    return step;
}

static bool keeps_linear(Op op, const VectorStep *a, const VectorStep *b)
{
    if (!step_is_linear(a) || !step_is_linear(b))
        return false;
    switch (op) {
    case OP_iadd:
    case OP_ladd:
    case OP_isub:
    case OP_lsub:
    case OP_ineg:
    case OP_lneg:
    case OP_l2i:
        return true;
    case OP_imul:
    case OP_lmul:
        return a->is_uniform || b->is_uniform;
    case OP_ishl:
    case OP_lshl:
        return b->is_uniform;
    default:
        return a->is_uniform && b->is_uniform;
    }
}

static void make_arithmetic(Vectorizer *v, VectorStep *step)
{
    const VectorStep *a = &v->steps[step->inputs[0]], *b = &v->steps[step->inputs[step->input_count - 1]];
    step->kind = keeps_linear(step->op, a, b) ? STEP_LINEAR : STEP_MAP;
    step->is_uniform = a->is_uniform && b->is_uniform;
    for (unsigned i = 0; step->kind == STEP_MAP && i < step->input_count; i++)
        read_lanes(v, step->inputs[i], !op_has(step->op, OP_THROWS));
}

static void make_test(Vectorizer *v, VectorStep *step)
{
    bool limit_is_first = v->steps[step->inputs[0]].is_uniform;
    unsigned value = step->inputs[limit_is_first], limit = step->inputs[!limit_is_first];
    if (op_family(step->op) == FAMILY_if_integers && step_is_linear(&v->steps[value]) &&
        v->steps[limit].is_uniform) {
        Op staying = op_infos[step->op].negation;
        *step = (VectorStep){STEP_LIMIT,
                             2,
                             {(uint8_t)value, (uint8_t)limit},
                             v->steps[value].size_bytes,
                             .bits = orders_of_branch(limit_is_first ? op_infos[staying].swapped : staying)};
        return;
    }
    step->kind = STEP_TEST;
    read_lanes(v, value, false);
    read_lanes(v, limit, false);
}

static void make_load(Vectorizer *v, VectorStep *step)
{
    bool is_one_array = v->steps[step->inputs[0]].is_uniform;
    step->kind = is_one_array && step_is_linear(&v->steps[step->inputs[1]]) ? STEP_LOAD : STEP_GATHER;
    for (unsigned i = is_one_array; step->kind == STEP_GATHER && i < 2; i++)
        read_lanes(v, step->inputs[i], false);
}

/* A null check reads a word of the header. */
static void make_field(Vectorizer *v, VectorStep *step, const Node *node)
{
    step->kind = STEP_FIELD;
    step->bits = node->op == OP_null_check     ? 0
                 : node->op == OP_array_length ? (int64_t)offsetof(ArrayHeader, length)
                                               : IMMEDIATE(node, offset);
    step->width = node_family(node) == FAMILY_get_field ? step->width : WIDTH_I32;
    read_lanes(v, step->inputs[0], false);
}

/* The value of a node that stores nothing. It may be added on the way, as a link of an input's chain. */
static unsigned add_node(Vectorizer *v, const BodyNode *node)
{
    VectorStep step = step_for(v, node, node->input_count);
    int added = find_step(v, (Operand){node->node}, step.size_bytes);
    if (v->failed || added >= 0)
        return v->failed ? 0 : (unsigned)added;
    if (op_has(node->op, OP_FOLDS))
        (op_infos[node->op].label_offset ? make_test : make_arithmetic)(v, &step);
    else if (op_family(node->op) == FAMILY_array_load)
        make_load(v, &step);
    else if (op_family(node->op) == FAMILY_get_field || node->op == OP_array_length ||
             node->op == OP_null_check)
        make_field(v, &step, node->node);
    else
        return fail(v);
    return add_step(v, (Operand){node->node}, step);
}

/* Chains. */

/* Lists the nodes that lead from `source` to `next`, last first, each with the input by which it is reached.
 * False unless they are one line of arithmetic. */
static bool find_links(const LoopBody *body, const Node *source, const Node *next, VectorStep *links,
                       unsigned *count)
{
    bool depends[MAX_BODY_NODES];
    uint8_t dependent_inputs[MAX_BODY_NODES] = {0};
    for (unsigned at = 0; at < body->count; at++) {
        for (unsigned i = 0; i < body->nodes[at].input_count; i++) {
            const Node *input = body->nodes[at].inputs[i].node;
            int position = loop_body_position(body, input);
            dependent_inputs[at] |= (input == source || (position >= 0 && depends[position])) << i;
        }
        depends[at] = dependent_inputs[at];
    }
    *count = 0;
    for (int at = loop_body_position(body, next); at >= 0 && depends[at];) {
        const BodyNode *node = &body->nodes[at];
        unsigned input = dependent_inputs[at] >> 1;
        if (!op_has(node->op, OP_FOLDS) || dependent_inputs[at] > 2)
            return false;
        links[(*count)++] = (VectorStep){STEP_LINK,
                                         (uint8_t)node->input_count,
                                         .size_bytes = (uint8_t)size_of_kind(op_infos[node->op].out_kind),
                                         .position = (uint8_t)at,
                                         .op = node->op,
                                         .bits = input};
        at = loop_body_position(body, node->inputs[input].node);
    }
    /* Each kind is carried in a variable of its own, and a change of a float to its bits has no instruction.
     */
    for (unsigned i = 0; i < *count; i++)
        if (op_infos[links[i].op].input_kinds[links[i].bits] != op_infos[links[(i + 1) % *count].op].out_kind)
            return false;
    return true;
}

/* `step` is the STEP_CARRIED, but for where it comes from. */
static unsigned add_chain(Vectorizer *v, const Node *source, Operand next, VectorStep step)
{
    VectorStep links[MAX_BODY_NODES];
    unsigned count;
    if (v->carried_count == MAX_NESTED_CHAINS || !find_links(&v->body, source, next.node, links, &count))
        return fail(v);
    for (unsigned i = 0; i < v->carried_count; i++)
        if (v->carried[i] == source)
            return fail(v);
    v->carried[v->carried_count++] = source;
    for (VectorStep *link = links; link < links + count; link++)
        if (link->input_count == 2) {
            link->inputs[!link->bits] = (uint8_t)input_of(v, &v->body.nodes[link->position], !link->bits);
            read_lanes(v, link->inputs[!link->bits], !op_has(link->op, OP_THROWS));
        }
    step.bits = count ? v->count + count : value_of(v, next, step.size_bytes);
    v->carried_count--;
    /* The lane before that step's first can serve only one. */
    for (unsigned i = 0; !count && i < v->count; i++)
        v->failed |= v->steps[i].kind == STEP_CARRIED && (v->steps[i].bits == step.bits || i == step.bits);
    if (!count)
        read_lanes(v, (unsigned)step.bits, false);
    unsigned index = add_step(v, (Operand){source}, step);
    for (VectorStep *link = links + count; link-- > links;) {
        link->inputs[link->bits] = (uint8_t)(v->count - 1);
        add_step(v, (Operand){v->body.nodes[link->position].node}, *link);
    }
    return index;
}

static unsigned add_phi(Vectorizer *v, const Node *phi, unsigned size_bytes)
{
    VectorStep step = {STEP_CARRIED, .size_bytes = (uint8_t)size_bytes, .slot = phi->slot};
    Operand stride;
    if (!loop_body_counts(&v->body, phi, &stride))
        return add_chain(v, phi, (Operand){phi->inputs[v->body.back_edge]}, step);
    step.kind = STEP_COUNTER;
    step.inputs[step.input_count++] = (uint8_t)value_of(v, stride, size_bytes);
    return add_step(v, (Operand){phi}, step);
}

/* An index as a value and a number that is added to it. */
static Operand split_index(const LoopBody *body, Operand index)
{
    int position = loop_body_position(body, index.node);
    const BodyNode *sum = position < 0 ? NULL : &body->nodes[position];
    return sum && sum->op == OP_iadd && !sum->inputs[1].node
               ? (Operand){sum->inputs[0].node, sum->inputs[1].number}
               : index;
}

/* The store whose element the load reads in the next round, as in a[i] = a[i - 1] + b[i]; or null. */
static const BodyNode *store_before(const LoopBody *body, const BodyNode *load)
{
    Operand index = split_index(body, load->inputs[1]), stride;
    Width width = op_infos[load->op].width;
    if (width < WIDTH_I32 || width == WIDTH_REF || !loop_body_counts(body, index.node, &stride) ||
        stride.node || !loop_body_is_invariant(body, load->inputs[0]))
        return NULL;
    for (const BodyNode *store = body->nodes; store < body->nodes + body->count; store++) {
        if (op_family(store->op) != FAMILY_array_store || store->inputs[0].node != load->inputs[0].node)
            continue;
        Operand stored = split_index(body, store->inputs[1]);
        if (stored.node == index.node && stored.number == index.number + stride.number && stride.number)
            return store;
    }
    return NULL;
}

static unsigned value_of(Vectorizer *v, Operand operand, unsigned size_bytes)
{
    int known = find_step(v, operand, size_bytes);
    if (v->failed || known >= 0)
        return v->failed ? 0 : (unsigned)known;
    const Node *node = operand.node;
    VectorStep uniform = {STEP_CONSTANT, .size_bytes = (uint8_t)size_bytes, .is_uniform = true,
                          .bits = operand.number};
    if (node && node_is_constant(node))
        return fail(v);
    if (!node || loop_body_is_invariant(&v->body, operand)) {
        uniform.kind = node ? STEP_SLOT : STEP_CONSTANT;
        uniform.slot = node ? node->slot : 0;
        return add_step(v, operand, uniform);
    }
    if (node->op == NODE_PHI)
        return add_phi(v, node, size_bytes);
    int position = loop_body_position(&v->body, node);
    if (position < 0)
        return fail(v);
    const BodyNode *made = &v->body.nodes[position];
    const BodyNode *store = op_family(made->op) == FAMILY_array_load ? store_before(&v->body, made) : NULL;
    if (!store)
        return add_node(v, made);
    VectorStep step = step_for(v, made, 2);
    step.kind = STEP_CARRIED;
    step.slot = (uint16_t)(store - v->body.nodes);
    return add_chain(v, node, store->inputs[2], step);
}

/* Stores. */

static unsigned count_readers(const LoopBody *body, const Node *value)
{
    unsigned count = 0;
    for (const BodyNode *node = body->nodes; node < body->nodes + body->count; node++)
        for (unsigned i = 0; i < node->input_count; i++)
            count += node->inputs[i].node == value;
    FOR_EACH_NODE (phi, body->header->phis)
        count += phi->inputs[body->back_edge] == value;
    return count;
}

/* An update is a[x] = a[x] op y, where nothing else needs the old element or the new. */
typedef struct {
    const BodyNode *load, *change;
    unsigned other_input;
} Update;

static Update find_update(const LoopBody *body, const BodyNode *store)
{
    int position = loop_body_position(body, store->inputs[2].node);
    const BodyNode *change = position < 0 ? NULL : &body->nodes[position];
    if (!change || !op_has(change->op, OP_FOLDS) || op_has(change->op, OP_THROWS) ||
        change->input_count != 2 || op_infos[store->op].width < WIDTH_I32 ||
        count_readers(body, change->node) != 1)
        return (Update){0};
    const OpInfo *info = &op_infos[change->op];
    for (unsigned i = 0; i <= (info->swapped == change->op); i++) {
        position = loop_body_position(body, change->inputs[i].node);
        const BodyNode *load = position < 0 ? NULL : &body->nodes[position];
        if (load && op_family(load->op) == FAMILY_array_load && count_readers(body, load->node) == 1 &&
            info->out_kind == op_infos[load->op].out_kind && info->out_kind == info->input_kinds[0] &&
            memcmp(load->inputs, store->inputs, 2 * sizeof(Operand)) == 0)
            return (Update){load, change, !i};
    }
    return (Update){0};
}

/* Adds all that the store needs, and marks the nodes that it stands for. */
static VectorStep prepare_store(Vectorizer *v, const BodyNode *store, bool *done)
{
    VectorStep step = step_for(v, store, 2);
    const VectorStep *index = &v->steps[step.inputs[1]];
    Update update = step_is_linear(index) && !index->is_uniform ? (Update){0} : find_update(&v->body, store);
    v->failed |= !v->steps[step.inputs[0]].is_uniform || step.width == WIDTH_REF;
    step.kind = update.load ? STEP_UPDATE : step_is_linear(index) ? STEP_STORE : STEP_SCATTER;
    if (step.kind != STEP_STORE) {
        read_lanes(v, step.inputs[1], false);
        add_step(v, (Operand){store->node}, (VectorStep){STEP_BOUNDS, 2, {step.inputs[0], step.inputs[1]}});
    }
    if (update.load) {
        step.op = update.change->op;
        done[update.load - v->body.nodes] = done[update.change - v->body.nodes] = true;
    }
    step.inputs[step.input_count++] =
        (uint8_t)(update.load ? input_of(v, update.change, update.other_input) : input_of(v, store, 2));
    read_lanes(v, step.inputs[2], false);
    done[step.position] = true;
    return step;
}

/* The tests come first, since they tell soonest that too few rounds will run. */
static void add_all_steps(Vectorizer *v)
{
    const LoopBody *body = &v->body;
    const BodyNode *end = body->nodes + body->count;
    for (const BodyNode *node = body->nodes; node < end; node++)
        if (op_infos[node->op].label_offset)
            add_node(v, node);
    VectorStep stores[MAX_BODY_NODES];
    unsigned store_count = 0;
    bool done[MAX_BODY_NODES] = {0};
    for (const BodyNode *node = body->nodes; node < end; node++)
        if (op_family(node->op) == FAMILY_array_store)
            stores[store_count++] = prepare_store(v, node, done);
    FOR_EACH_NODE (phi, body->header->phis) {
        const Node *next = phi->inputs[body->back_edge];
        Kind kind = next->op < OP_COUNT ? op_infos[next->op].out_kind : KIND_ANY;
        v->failed |= kind == KIND_ANY || kind == KIND_REF;
        value_of(v, (Operand){phi}, size_of_kind(kind));
    }
    /* What can neither throw nor be seen in the next round is left out. */
    for (const BodyNode *node = body->nodes; node < end; node++)
        if (done[node - body->nodes] || (op_has(node->op, OP_FOLDS) && !op_has(node->op, OP_THROWS)))
            continue;
        else if (op_infos[node->op].out_offset)
            value_of(v, (Operand){node->node}, size_of_kind(op_infos[node->op].out_kind));
        else
            add_node(v, node);
    for (unsigned i = 0; i < store_count; i++)
        add_step(v, (Operand){body->nodes[stores[i].position].node}, stores[i]);
}

static VectorProgram *finish_program(Graph *g, const Vectorizer *v)
{
    VectorProgram *program = graph_allocate_lasting(g, sizeof *program + v->count * sizeof(VectorStep));
    program->bytecodes = v->body.bytecodes;
    program->count = (uint8_t)v->count;
    for (unsigned i = 0; i < v->count; i++) {
        program->steps[i] = v->steps[i];
        program->may_end_early |= v->steps[i].kind == STEP_TEST;
    }
    return program;
}

static void set_limit(Instruction *instruction, const VectorStep *limit)
{
    if (limit->kind == STEP_SLOT) {
        memmove(&instruction->fixed_inputs[2], &instruction->fixed_inputs[1], sizeof(Input));
        instruction->fixed_inputs[1] = (Input){limit->slot};
        instruction->input_count++;
    } else {
        instruction->op = op_infos[instruction->op].constant_form;
        IMMEDIATE(instruction, limit) = (int32_t)limit->bits;
    }
}

/* Gives the instruction a counter that a slot or a number limits. Without one, it always tries the program.
 * Returns whether the loop has any counter. */
static bool choose_instruction(const Vectorizer *v, Instruction *instruction, uint32_t *least_distance)
{
    const VectorStep *counter = NULL, *limit = NULL;
    for (const VectorStep *step = v->steps; step < v->steps + v->count && !limit; step++) {
        if (step->kind == STEP_COUNTER && !counter)
            counter = step;
        if (step->kind == STEP_LIMIT && v->steps[step->inputs[0]].kind == STEP_COUNTER &&
            v->steps[step->inputs[1]].kind <= STEP_SLOT) {
            counter = &v->steps[step->inputs[0]];
            limit = &v->steps[step->inputs[1]];
        }
    }
    if (!counter)
        return false;
    const VectorStep *stride = &v->steps[counter->inputs[0]];
    bool is_strided = limit && stride->kind == STEP_SLOT;
    *instruction = (Instruction){is_strided ? OP_vector_loop_strided : OP_vector_loop,
                                 0,
                                 1U + is_strided,
                                 {{counter->slot}, {stride->slot}}};
    uint32_t unit = is_strided ? 1 : (uint16_t)llabs((int32_t)stride->bits);
    *least_distance = limit ? unit * MIN_VECTOR_ROUNDS : 0;
    set_limit(instruction, limit ?: &(VectorStep){STEP_CONSTANT});
    return true;
}

static unsigned depth_of(const Node *node)
{
    unsigned depth = 0;
    for (const Scope *scope = node->scope; scope; scope = scope->caller)
        depth++;
    return depth ?: UINT32_MAX;
}

/* The first that belongs to the loop's own method, and not to one that it has inlined. */
static const Node *first_own_node(const LoopBody *body)
{
    const Node *first = body->header->last;
    for (const BodyNode *each = body->nodes + body->count; each-- > body->nodes;)
        if (depth_of(each->node) <= depth_of(first))
            first = each->node;
    return first;
}

static void vectorize_loop(Graph *g, Block *header)
{
    Block *entry = header->dominator;
    float rounds = header->frequency / entry->frequency;
    if (header->predecessor_count != 2 || entry->successor_count != 1 ||
        !(passes.hot || rounds >= MIN_COUNTED_ROUNDS))
        return;
    Vectorizer *v = graph_allocate(g, 1, sizeof *v);
    if (!loop_body_find(header, &v->body))
        return;
    add_all_steps(v);
    Instruction *instruction = graph_allocate(g, 1, sizeof *instruction);
    uint32_t least_distance;
    if (v->failed || !choose_instruction(v, instruction, &least_distance))
        return;
    bool is_counted = least_distance;
    for (unsigned i = 0; i < v->count; i++)
        is_counted &= v->steps[i].kind != STEP_TEST;
    if (!is_counted && !passes.hot && rounds < MIN_OTHER_ROUNDS)
        return;
    VectorProgram *program = finish_program(g, v);
    program->least_distance = least_distance;
    IMMEDIATE(instruction, program) = (int64_t)(uintptr_t)program;
    entry->vector_loop = instruction;
    entry->vector_place = first_own_node(&v->body);
    entry->vector_values = graph_allocate(g, v->count, sizeof(Node *));
    for (unsigned i = 0; i < v->count; i++)
        entry->vector_values[i] = v->sources[i].node;
}

void vectorize_loops(Graph *g)
{
    FOR_EACH_BLOCK (block, g)
        if (block_is_header(block))
            vectorize_loop(g, block);
}
