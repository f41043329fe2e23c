#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/objects/mirror.h"
#include "runtime/options/options.h"
#include "vm/code/passes.h"
#include "vm/code/patch.h"
#include "vm/code/upcalls.h"
#include "vm/decode/coverage.h"
#include "vm/decode/decoder.h"
#include "vm/decode/liveness.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/build/lessons.h"

#define MAX_NESTED_SHORTCUTS 24
#define MAX_SHORTCUT_SITES 6
/* A method that keeps being optimised again speculates less. */
#define ATTEMPTS_TRUSTING_PROFILES 6
#define ATTEMPTS_PRUNING 10
/* A guess at the rounds that a loop has left when it enters optimised code. */
#define ROUNDS_OF_ENTERED_LOOP 32

static Node *value_of(Builder *b, const Instruction *instruction);
static void run_block(Builder *b, const OutlineBlock *block);

void builder_select(Builder *b, Path *path)
{
    b->path = path;
    uint32_t known = b->dominators.count;
    while (b->dominators.count <= path->block->depth)
        VECTOR_PUSH(&b->dominators, NULL);
    b->dominators.count = path->block->depth + 1;
    for (Block *block = path->block; block; block = block->dominator) {
        if (block->depth < known && b->dominators.items[block->depth] == block)
            break;
        b->dominators.items[block->depth] = block;
    }
}

bool builder_distrusts(const Builder *b, const Code *code, uint32_t site)
{
    return plan_number(b->graph->plan, site_has_learnt(code, site, SITE_DISTRUSTED));
}

static Node **copy_slots(Builder *b, Node **slots, const Frame *frame)
{
    size_t size_bytes = frame->code->frame_slots * sizeof(Node *);
    return memcpy(graph_allocate(b->graph, 1, size_bytes), (void *)slots, size_bytes);
}

/* A copy of the path, in a new block that follows its present one. */
static Path *fork_path(Builder *b, const Path *path, float frequency)
{
    Path *copy = graph_allocate(b->graph, 1, sizeof *copy);
    *copy = *path;
    copy->slots = copy_slots(b, path->slots, path->frame);
    copy->frequency = frequency;
    copy->block = block_new(b->graph, path->block, frequency);
    copy->block->predecessors = graph_grow(b->graph, NULL, 0);
    copy->block->predecessors[copy->block->predecessor_count++] = path->block;
    return copy;
}

void builder_branch(Builder *b, Node *branch, float taken_share, Path **taken, Path **not_taken)
{
    Path *path = b->path;
    int outcome = simplify_branch(b, branch);
    if (outcome >= 0) {
        *taken = outcome ? path : NULL;
        *not_taken = outcome ? NULL : path;
        return;
    }
    builder_append(b, branch);
    path->block->successors = graph_allocate(b->graph, 2, sizeof(Block *));
    for (int i = 0; i < 2; i++) {
        Path *arm = fork_path(b, path, path->frequency * (i ? 1 - taken_share : taken_share));
        path->block->successors[path->block->successor_count++] = arm->block;
        builder_select(b, arm);
        learn_branch(b, branch, i == 0);
        *(i ? not_taken : taken) = arm;
    }
}

Node *builder_slot_value(Builder *b, uint16_t slot)
{
    /* A move of something dead may read a slot that was never set. */
    return b->path->slots[slot] ? b->path->slots[slot] : node_constant(b->graph, 0);
}

/* A node in the general form of a first-level instruction. */
static Node *node_of(Builder *b, const Instruction *instruction)
{
    const OpInfo *info = &op_infos[instruction->op];
    bool has_constant = info->general_form != OP_NONE;
    Node *values[MAX_ARGUMENTS];
    const Input *inputs = instruction_inputs(instruction);
    uint32_t count = instruction->input_count + has_constant;
    for (uint32_t i = 0, k = 0; i < count; i++)
        values[i] = has_constant && i == info->constant_input
                        ? node_constant(b->graph, instruction->immediates[info->immediate_count - 1])
                        : builder_slot_value(b, inputs[k++].slot);
    Node *node = builder_node(b, has_constant ? info->general_form : op_base(instruction->op), values, count);
    memcpy(node->immediates, instruction->immediates,
           (info->immediate_count - has_constant) * sizeof(int64_t));
    if (info->flags & OP_VARIADIC) {
        bool *is_ref = graph_allocate(b->graph, count, sizeof(bool));
        for (uint32_t i = 0; i < count; i++)
            is_ref[i] = inputs[i].is_ref;
        node->input_is_ref = is_ref;
    }
    return node;
}

/* Runs the instructions that only move values, changing the path's slots. */
static bool is_free_to_run(Builder *b, const OutlineBlock *block)
{
    const Code *code = b->path->frame->code;
    for (uint32_t i = block->first_site; i < block->end_site; i++) {
        Op op = code->sites[i].op;
        if (op_is_counter(op) || op == OP_jump || op_has(op, OP_RETURNS) ||
            (op == OP_iand_constant && op_has(code->sites[i + 1].op, OP_RETURNS)))
            continue;
        Instruction instruction = instruction_read(code, &code->sites[i]);
        if (op == OP_move || op == OP_constant) {
            b->path->slots[instruction.out] = value_of(b, &instruction);
        } else if (op_infos[op].label_offset && !op_has(op, OP_SWITCHES)) {
            /* A test of an instance_of becomes a branch on the type, which tells more than a merged result
             * would. */
            Node *branch = node_of(b, &instruction);
            Op before = branch->op;
            return simplify_branch(b, branch) >= 0 || (op_is_type_test(branch->op) && branch->op != before);
        } else if (op_family(op) != FAMILY_check_cast ||
                   !node_is(builder_slot_value(b, instruction.fixed_inputs[0].slot), 0)) {
            return false;
        }
    }
    return true;
}

/* Whether it costs nothing to run the block for this path alone: it only moves values, or its branch is
 * decided. */
static NOINLINE bool is_shortcut(Builder *b, const OutlineBlock *block)
{
    if (block->is_header || block->end_site - block->first_site > MAX_SHORTCUT_SITES ||
        b->shortcuts > MAX_NESTED_SHORTCUTS)
        return false;
    Node **slots = b->path->slots;
    Node *scratch[b->path->frame->code->frame_slots];
    b->path->slots = memcpy((void *)scratch, (void *)slots, sizeof scratch);
    bool is_free = is_free_to_run(b, block);
    b->path->slots = slots;
    return is_free;
}

/* Seen from an inner loop, the loops around it have no shape. They get code of their own, and so do the loops
 * that a pack has. */
static bool leaves_entered_loop(const Builder *b, uint32_t site)
{
    const Graph *g = b->graph;
    if (b->path->frame->caller || !g->entry_site || g->root->sites[site].op != OP_count_loop)
        return false;
    return site < g->entry_site ||
           (site > g->entry_site && g->is_packed && g->is_packed(g->root->method, site));
}

void builder_flow(Builder *b, uint32_t site)
{
    Frame *frame = b->path->frame;
    OutlineBlock *block = frame->outline.at_site[site];
    b->site = site;
    if (block->merged) {
        builder_join(b, b->path, block->merged);
    } else if (block->passed || (b->prunes && plan_run_count(b->graph->plan, frame->code, site) == 0) ||
               plan_has_failed(b->graph->plan) || leaves_entered_loop(b, site)) {
        builder_exit(b);
    } else if (is_shortcut(b, block)) {
        b->shortcuts++;
        run_block(b, block);
        b->shortcuts--;
    } else {
        b->path->next = block->waiting;
        block->waiting = b->path;
    }
}

static float share_of(const Builder *b, uint32_t site, float runs)
{
    int64_t count = plan_run_count(b->graph->plan, b->path->frame->code, site);
    return count < 0 ? 0.5F : (float)count >= runs ? 1 : (float)count / runs;
}

/* How often the block that holds the present site has run. */
static float runs_here(const Builder *b)
{
    const Code *code = b->path->frame->code;
    for (uint32_t site = b->site + 1; site-- > 0;)
        if (op_is_counter(code->sites[site].op))
            return (float)plan_run_count(b->graph->plan, code, site) + 1;
    return 1;
}

static void run_branch(Builder *b, const Instruction *instruction)
{
    const Code *code = b->path->frame->code;
    uint32_t next = b->site + 1, target = code_first_site(code, instruction->target);
    /* Blocks are counted, not edges. What follows a branch is seldom reached in any other way. */
    float runs = runs_here(b), share = 1 - share_of(b, next, runs), most = share_of(b, target, runs);
    Path *taken, *not_taken;
    builder_branch(b, node_of(b, instruction), share < most ? share : most, &taken, &not_taken);
    if (taken) {
        builder_select(b, taken);
        builder_flow(b, target);
    }
    if (not_taken) {
        builder_select(b, not_taken);
        builder_flow(b, next);
    }
}

static void run_switch(Builder *b, const Instruction *instruction)
{
    Path *path = b->path;
    const Code *code = path->frame->code;
    const Site *site = &code->sites[b->site];
    Node *node = node_of(b, instruction);
    uint32_t count = instruction_target_count(instruction);
    bool lookup = node->op == OP_lookup_switch;
    if (node_is_number(node->inputs[0])) {
        int32_t key = (int32_t)node_number(node->inputs[0]);
        int64_t index = lookup ? table_find_key(instruction->table, key) : key - IMMEDIATE(node, low);
        uint32_t chosen = index >= 0 && index < count - 1 ? (uint32_t)index + 1 : 0;
        builder_flow(b, code_first_site(code, instruction_target(instruction, site, chosen)));
        return;
    }
    Block *block = builder_append(b, node)->block;
    block->keys = lookup ? table_keys(instruction->table) : NULL;
    block->successors = graph_allocate(b->graph, count, sizeof(Block *));
    block->successor_count = count;
    float runs = runs_here(b);
    Block **arm_at_site = graph_allocate(b->graph, code->site_count, sizeof(Block *));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t target = code_first_site(code, instruction_target(instruction, site, i));
        if (!arm_at_site[target]) {
            b->path = path;
            builder_select(b, fork_path(b, path, path->frequency * share_of(b, target, runs)));
            arm_at_site[target] = b->path->block;
            builder_flow(b, target);
        }
        block->successors[i] = arm_at_site[target];
    }
}

static void run_return(Builder *b, const Instruction *instruction)
{
    Path *path = b->path;
    const Frame *frame = path->frame;
    Node *node = node_of(b, instruction);
    if (!frame->caller) {
        builder_append(b, node);
        return;
    }
    path->frame = frame->caller;
    path->slots = copy_slots(b, frame->caller_slots, frame->caller);
    const Code *caller = frame->caller->code;
    path->slots[return_result_slot(caller->instructions + caller->sites[frame->call_site + 1].offset)] =
        node->input_count ? node->inputs[0] : NULL;
    builder_flow(b, frame->call_site + 1);
}

/* Only a type test that has met nothing but null can be passed without being resolved. */
static bool run_unresolved(Builder *b, const Instruction *instruction)
{
    const Code *code = b->path->frame->code;
    uint32_t site = b->site;
    bool casts = op_is_type_test(instruction->op);
    Path *null = NULL, *other = b->path;
    if (casts) {
        Node *inputs[] = {builder_slot_value(b, instruction->fixed_inputs[0].slot),
                          node_constant(b->graph, 0)};
        builder_branch(b, builder_node(b, OP_if_aeq, inputs, 2), 1, &null, &other);
    }
    if (other) {
        builder_select(b, other);
        builder_exit(b);
    }
    if (!null)
        return false;
    builder_select(b, null);
    if (op_infos[code->sites[site].op].out_offset)
        null->slots[instruction->out] = node_constant(b->graph, 0);
    return true;
}

static void guard_initialized(Builder *b, const Class *class)
{
    Node *guard = builder_node(b, OP_guard_initialized, NULL, 0);
    IMMEDIATE(guard, id) = class_id(class);
    builder_append(b, guard)->state = builder_state_before(b);
}

static Node *value_of(Builder *b, const Instruction *instruction)
{
    switch (instruction->op) {
    case OP_move:
        return builder_slot_value(b, instruction->fixed_inputs[0].slot);
    case OP_constant:
    case OP_constant_wide:
        return node_constant(b->graph, IMMEDIATE(instruction, value));
    case OP_constant_class:
        return node_constant_ref(b->graph, (Ref)IMMEDIATE(instruction, mirror), NULL);
    case OP_constant_ref: {
        RefSlot *slot = (RefSlot *)IMMEDIATE(instruction, slot);
        return node_constant_ref(b->graph, gc_load(slot), slot);
    }
    default:
        break;
    }
    Node *node = node_of(b, instruction);
    if (op_infos[node->op].memory == MEMORY_FIELD || op_infos[node->op].memory == MEMORY_STATIC)
        node->field = field_at_site(b);
    return simplify(b, node);
}

typedef enum {
    RESOLVED,
    AWAITS_CLASS, /* It is resolved for the thread that is initialising its class. */
    UNRESOLVED,
} Resolution;

static Resolution read_site(const Code *code, const Site *site, Instruction *instruction)
{
    if (site_read(code, site, instruction))
        return RESOLVED;
    const Class *awaited = instruction_awaited_class(instruction);
    return !awaited ? UNRESOLVED : class_is_initialized(awaited) ? RESOLVED : AWAITS_CLASS;
}

/* A plan may take an instruction for less resolved than it is. */
static Resolution read_site_as_planned(Builder *b, Instruction *instruction)
{
    Graph *g = b->graph;
    Code *code = b->path->frame->code;
    const Site *site = &code->sites[b->site];
    Resolution found = read_site(code, site, instruction);
    if (!g->plan || !op_infos[instruction->op].immediate_count || op_has(instruction->op, OP_FOLDS))
        return found;
    Resolution wanted = plan_number(g->plan, found);
    if (wanted < found) {
        link_site_early(g->thread, code, b->site);
        found = read_site(code, site, instruction);
    }
    if (wanted == found ||
        (wanted == AWAITS_CLASS && found == RESOLVED && instruction_awaited_class(instruction)))
        return wanted;
    if (wanted != UNRESOLVED)
        plan_fail(g->plan, "a class or a call site that it needs is not ready");
    return UNRESOLVED;
}

/* Returns whether the path goes on to the next site. */
static bool run_site(Builder *b)
{
    const Code *code = b->path->frame->code;
    const Site *site = &code->sites[b->site];
    if (options.stats && !op_has(site->op, OP_EMPTY))
        b->path->block->bytecodes += coverage_at(code->instructions + site->offset).bytecodes;
    if (site->op == OP_checkpoint)
        builder_assume(b);
    if (op_is_counter(site->op) || site->op == OP_nop || site->op == OP_checkpoint)
        return true;
    Instruction instruction;
    Resolution resolution = read_site_as_planned(b, &instruction);
    const OpInfo *info = &op_infos[instruction.op];
    if (resolution == UNRESOLVED)
        return run_unresolved(b, &instruction);
    if (resolution == AWAITS_CLASS)
        guard_initialized(b, instruction_awaited_class(&instruction));
    if (instruction.op == OP_jump)
        builder_flow(b, code_first_site(code, instruction.target));
    else if (info->flags & OP_SWITCHES)
        run_switch(b, &instruction);
    else if (info->label_offset)
        run_branch(b, &instruction);
    else if (info->flags & OP_RETURNS)
        run_return(b, &instruction);
    else if (info->flags & OP_CALL)
        build_call(b, &instruction, node_of(b, &instruction)->inputs);
    else if (instruction.op == OP_throw)
        builder_append(b, node_of(b, &instruction));
    else {
        Node *value = value_of(b, &instruction);
        if (info->out_offset)
            b->path->slots[instruction.out] = value;
        /* The code behind such a cast would take a constant for an object of another class, and read it. */
        if (value != b->path->block->last || !cast_must_fail(b, value))
            return true;
        builder_exit(b);
    }
    return false;
}

static void run_block(Builder *b, const OutlineBlock *block)
{
    const Code *code = b->path->frame->code;
    Plan *plan = b->graph->plan;
    for (b->site = block->first_site; b->site < block->end_site; b->site++) {
        if (plan && !plan_has_failed(plan)) {
            plan->obstacle_method = code->method;
            plan->obstacle_bci = code->sites[b->site].bci;
        }
        if (!run_site(b))
            return;
    }
    builder_flow(b, block->end_site);
}

/* Thread.stop can reach a handler only from first-level code, so every loop needs a way back to that.
 * So does a loop that may go on calling an inlined method after an agent has changed that. */
static void add_loop_exit(Builder *b, const OutlineBlock *header)
{
    b->site = header->first_site;
    Node *assume = builder_node(b, OP_assume, NULL, 0);
    assume->state = builder_state_before(b);
    VECTOR_PUSH(&b->loop_exits, builder_append(b, assume));
}

/* Each is the first node of its block. */
static void remove_loop_exits(Builder *b)
{
    VECTOR_EACH (exit, &b->loop_exits) {
        assert((*exit)->block->first == *exit);
        (*exit)->block->first = (*exit)->next;
    }
}

const Liveness *graph_root_liveness(const Graph *g)
{
    return g->entry_site ? engine_liveness(g->root) : liveness_of_reads(g->root);
}

static void run_frame(Builder *b, Frame *frame, uint32_t entry_site)
{
    b->graph->has_handlers |= frame->code->catches != NULL;
    frame->reads = liveness_of_reads(frame->code);
    frame->liveness = frame->caller ? frame->reads : graph_root_liveness(b->graph);
    Outline outline = outline_code(b->graph, frame->code, entry_site);
    frame->outline = outline;
    b->path->next = NULL;
    outline.at_site[entry_site]->waiting = b->path;
    for (OutlineBlock **at = outline.blocks; *at; at++) {
        OutlineBlock *block = *at;
        block->passed = true;
        if (!block->waiting)
            continue;
        thread_poll(b->graph->thread);
        builder_select(b, builder_merge(b, block));
        if (block->is_header) {
            add_loop_exit(b, block);
            builder_hold_locals(b);
        }
        run_block(b, block);
    }
}

static const Scope *new_scope(Graph *g, Scope scope)
{
    Scope *lasting = graph_allocate_lasting(g, sizeof scope);
    *lasting = scope;
    return lasting;
}

void builder_inline(Builder *b, Code *callee, Node *const *arguments)
{
    Path *path = b->path;
    Frame *caller = path->frame;
    const Site *site = &caller->code->sites[b->site];
    assert(op_has(site->op, OP_CALL));
    assert(caller->total_slots + callee->frame_slots <= MAX_UNCHECKED_FRAME_SLOTS);
    int64_t entries = plan_run_count(b->graph->plan, callee, 0);
    plan_expect_method(b->graph->plan, callee->method);
    Frame *frame = graph_allocate(b->graph, 1, sizeof *frame);
    *frame = (Frame){.caller = caller,
                     .code = callee,
                     .scope = new_scope(b->graph, (Scope){callee->method, caller->scope, site->bci,
                                                          method_area_offset(callee)}),
                     .scale = path->frequency / (float)(entries > 0 ? entries : 1),
                     .depth = caller->depth + 1,
                     .total_slots = caller->total_slots + callee->frame_slots,
                     .call_site = b->site,
                     .caller_slots = path->slots,
                     .caller_state = builder_capture(b, ACROSS)};
    frame->handler_state = site->link ? frame->caller_state : caller->handler_state;
    if (callee->fallback_offset)
        b->call_state = builder_state_before(b);
    b->inlined++;
    path->frame = frame;
    path->slots = graph_allocate(b->graph, callee->frame_slots, sizeof(Node *));
    for (unsigned i = 0; i < callee->method->argument_count; i++)
        path->slots[i] = arguments[i];
    run_frame(b, frame, 0);
}

static Node *add_parameter(Builder *b, uint32_t slot)
{
    Node *parameter = node_new(b->graph, NODE_PARAMETER, 0);
    parameter->slot = (uint16_t)slot;
    VECTOR_PUSH(&b->graph->parameters, parameter);
    return b->path->slots[slot] = parameter;
}

static bool writes_slot(const Code *code, uint16_t slot)
{
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++)
        if (op_infos[site->op].out_offset && instruction_read(code, site).out == slot)
            return true;
    return false;
}

/* A loop is entered with whatever is live, but an argument that is never assigned still has its type. */
static void add_parameters(Builder *b)
{
    Graph *g = b->graph;
    Method *method = g->root->method;
    const Liveness *liveness = graph_root_liveness(g);
    for (LiveWalk live = live_slots(liveness, liveness->sites[g->entry_site].before); live_walk_next(&live);)
        add_parameter(b, live.slot);
    const char *descriptor = method->descriptor->text + 1;
    for (uint16_t slot = 0; slot < method->argument_count; slot++) {
        Node *parameter = g->entry_site && writes_slot(g->root, slot) ? NULL : b->path->slots[slot];
        bool is_receiver = slot == 0 && !(method->access & ACC_STATIC);
        if (parameter && is_receiver)
            parameter->type = (Type){class_is_interface(method->holder) ? NULL : method->holder,
                                     .exact = method->holder->access & ACC_FINAL, .non_null = true};
        else if (parameter && descriptor_type(descriptor) == TYPE_REF)
            declare_type(parameter, method->holder, descriptor);
        if (!is_receiver)
            descriptor = descriptor_skip(descriptor);
    }
    b->path->assumed_below = g->node_count;
}

void build_graph(Graph *g, uint32_t attempts)
{
    attempts = plan_number(g->plan, attempts);
    Builder b = {.graph = g,
                 .prunes = passes.on[PASS_PRUNE] && attempts < ATTEMPTS_PRUNING,
                 .trusts_profiles = attempts < ATTEMPTS_TRUSTING_PROFILES};
    g->root_scope = new_scope(g, (Scope){g->root->method, .code = method_area_offset(g->root)});
    Frame frame = {.code = g->root, .scope = g->root_scope, .scale = 1, .total_slots = g->root->frame_slots};
    float runs = (float)plan_run_count(g->plan, g->root, g->entry_site);
    g->entry = block_new(g, NULL, g->entry_site ? runs / ROUNDS_OF_ENTERED_LOOP : runs);
    Path entry = {.frame = &frame,
                  .slots = graph_allocate(g, g->root->frame_slots, sizeof(Node *)),
                  .block = g->entry,
                  .frequency = g->entry->frequency};
    /* The first block stays empty, so that it truly comes before any way into an irreducible loop. */
    Path *path = fork_path(&b, &entry, entry.frequency);
    path->block->predecessor_count = 0;
    block_jump(g, g->entry, path->block);
    builder_select(&b, path);
    add_parameters(&b);
    run_frame(&b, &frame, g->entry_site);
    if (!g->has_handlers && !g->is_stopgap && !b.inlined && !passes.debuggable)
        remove_loop_exits(&b);
    free((void *)b.loop_exits.items);
    free((void *)b.dominators.items);
}
