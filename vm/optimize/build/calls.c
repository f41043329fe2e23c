/* Finds where calls go, and decides which to inline. */
#include "loader/construct/lookup.h"
#include "runtime/objects/mirror.h"
#include "vm/code/call_tables.h"
#include "vm/code/library_offsets.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"
#include "vm/optimize/build/accepts.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/build/lessons.h"

/* Sizes are in instructions that have run; frequencies are shares of the count that makes a method hot. */
#define TRIVIAL_SIZE 8
#define SMALL_SIZE 30
#define SMALL_FREQUENCY 0.05F
#define LARGE_SIZE 50
#define LARGE_FREQUENCY 0.4F
#define MAX_OPTIMIZED_CALLEE_SITES 70
#define GRAPH_SIZE_FOR_LARGE 350
#define GRAPH_SIZE_FOR_SMALL 1200
/* The three limits for large callees are this much higher in code for a pack. Threaded code loses more by its
 * size than it gains. */
#define PACK_ALLOWANCE 1.4F
#define MAX_GRAPH_SIZE 5000
#define MAX_DEPTH 12
#define MAX_FORCED_DEPTH 40
#define MAX_GUARDS 3
/* The share of the calls still unaccounted for that a receiver needs, to get a guard before an ordinary call.
 */
#define GUARD_SHARE 0.45F

typedef struct {
    const Instruction *instruction;
    Node **arguments;
    Method *resolved;
    uint32_t site;
} Call;

typedef struct {
    Method *method;
    Class *class; /* Null if several classes select the method. */
    uint32_t count;
} Receiver;

/* Stops counting above `limit`. */
static uint32_t size_that_ran(const Code *code, uint32_t limit)
{
    uint32_t size = 0;
    bool ran = true;
    for (uint32_t i = 0; i < code->site_count && size <= limit; i++) {
        Op op = code->sites[i].op;
        if (code->fallback_offset && code->sites[i].offset >= code->fallback_offset)
            break;
        if (op_is_counter(op))
            ran = site_run_count(code, i) > 0;
        else
            size += ran && op != OP_move && op != OP_jump && op != OP_catch && !op_has(op, OP_RETURNS);
    }
    return size;
}

static unsigned activations(const Frame *frame, const Code *code)
{
    unsigned count = 0;
    for (; frame; frame = frame->caller)
        count += frame->code == code;
    return count;
}

static bool can_inline(const Builder *b, const Code *code)
{
    const Frame *frame = b->path->frame;
    const Method *method = code->method;
    return passes.on[PASS_INLINE] && !(method->flags & METHOD_DONT_INLINE) && !code->barred &&
           optimizer_accepts(code) && frame->total_slots + code->frame_slots <= MAX_UNCHECKED_FRAME_SLOTS &&
           frame->depth < MAX_FORCED_DEPTH && b->size + b->inlined <= MAX_GRAPH_SIZE &&
           op_base(code->sites[0].op) != OP_run_native_0 && op_base(code->sites[0].op) != OP_run_routine_0 &&
           !(method->access & ACC_NATIVE && method->access & ACC_SYNCHRONIZED);
}

static bool inlining_pays(const Builder *b, const Code *code, float frequency)
{
    const Frame *frame = b->path->frame;
    const Method *method = code->method;
    if (code->fallback_offset)
        return !site_has_learnt(frame->code, b->site, SITE_DISTRUSTED);
    if (method->flags & (METHOD_FORCE_INLINE | METHOD_LAMBDA_FORM))
        return activations(frame, code) < 4;
    if (code->catches && site_has_learnt(frame->code, b->site, SITE_CALLEE_CATCHES))
        return false;
    float allowance = b->graph->plan ? PACK_ALLOWANCE : 1;
    uint32_t large_size = (uint32_t)(LARGE_SIZE * allowance), size = size_that_ran(code, large_size);
    if (activations(frame, code) > (size <= SMALL_SIZE))
        return false;
    if (size <= TRIVIAL_SIZE)
        return true;
    if (b->graph->is_packed && b->graph->is_packed(method, ANY_SITE))
        return false;
    const Code *best = code_at(method_area_at(method_entry(method)));
    if (frame->depth >= MAX_DEPTH ||
        (best->optimized && (float)best->site_count > MAX_OPTIMIZED_CALLEE_SITES * allowance))
        return false;
    frequency /= (float)hot_count(OP_count_entry);
    return (size <= SMALL_SIZE && frequency >= SMALL_FREQUENCY && b->size < GRAPH_SIZE_FOR_SMALL) ||
           (size <= large_size && frequency >= LARGE_FREQUENCY &&
            (float)b->size < GRAPH_SIZE_FOR_LARGE * allowance);
}

static bool should_inline(const Builder *b, Method *method, float frequency)
{
    /* Pairs with the exchange that publishes it. */
    const Code *code = atomic_load_explicit(&method->code, memory_order_acquire);
    return can_inline(b, code) && plan_number(b->graph->plan, inlining_pays(b, code, frequency));
}

/* Emits a real call, with the first `count` arguments. */
static void emit_call(Builder *b, const Call *call, Op op, uint32_t count, uint32_t cached,
                      const Method *method)
{
    Node *node = builder_node(b, op, call->arguments, count);
    bool *is_ref = graph_allocate(b->graph, count, sizeof(bool));
    for (uint32_t i = 0; i < count; i++)
        is_ref[i] = instruction_inputs(call->instruction)[i].is_ref;
    node->input_is_ref = is_ref;
    IMMEDIATE(node, cached) = cached;
    IMMEDIATE(node, method) = method_area_offset(method);
    if (op == OP_call_static_0 || op == OP_call_direct_0)
        IMMEDIATE(node, target) = method_entry(method);
    const char *result = method->descriptor->text;
    for (result++; *result != ')';)
        result = descriptor_skip(result);
    if (!(method->flags & METHOD_POLYMORPHIC))
        declare_type(node, call_declared(method)->holder, result + 1);
    b->path->slots[call->instruction->out] = builder_append(b, node);
    b->site = call->site + 1;
    if (passes.debuggable) /* The frame must be able to exit as soon as the call returns. */
        builder_assume(b);
    builder_flow(b, call->site + 1);
}

void builder_assume(Builder *b)
{
    Node *assume = builder_node(b, OP_assume, NULL, 0);
    assume->state = builder_state_before(b);
    builder_append(b, assume);
}

/* If an agent changes the method, the code is dropped, and its frames exit before they call that again. An
 * agent may attach while a frame is in the code, so the exits are always there. They take no instruction. */
static void depend_on_inlined(Builder *b, const Code *callee)
{
    Graph *g = b->graph;
    if (b->path->may_be_dropped)
        builder_assume(b);
    VECTOR_EACH (inlined, &g->inlined)
        if (*inlined == method_area_offset(callee))
            return;
    VECTOR_PUSH(&g->inlined, method_area_offset(callee));
    /* The version of a redefined class does not live as long as that class. */
    if (callee->owner != callee->method->holder->layout.owner)
        node_constant_ref(g, callee->owner, NULL);
}

/* `target` is decoded. */
static void call_known(Builder *b, const Call *call, Method *target, bool checks_null)
{
    checks_null = checks_null && !type_of(b, call->arguments[0]).non_null;
    if (!should_inline(b, target, b->path->frequency)) {
        emit_call(b, call, checks_null ? OP_call_direct_0 : OP_call_static_0, target->argument_count, 0,
                  target);
        return;
    }
    depend_on_inlined(b, target->code);
    if (checks_null)
        builder_append(b, builder_node(b, OP_null_check, call->arguments, 1));
    builder_inline(b, target->code, call->arguments);
}

static void call_by_table(Builder *b, const Call *call, const Method *method)
{
    bool virtual = method->vtable_index != NO_VTABLE_INDEX;
    emit_call(b, call, virtual ? OP_call_virtual_0 : OP_call_interface_0, method->argument_count,
              virtual ? (uint32_t)method->vtable_index : 0, method);
}

/* What an instance of exactly that class runs, if it is ready to be called. */
static Method *selected_for(Graph *g, const Class *class, Method *resolved)
{
    Method *selected = !class_is_subtype(class, resolved->holder) ? NULL
                       : call_is_dispatched(resolved)             ? select_method_quietly(class, resolved)
                                                                  : resolved;
    return plan_has_code(g->plan, g->thread, selected) ? selected : NULL;
}

/* An object that existed when the hierarchy was last known to be as assumed cannot be of a newer class. */
static void assume_not_overridden(Builder *b, Method *method, const Node *receiver)
{
    VECTOR_PUSH(&b->graph->assumptions, method);
    if (receiver->id < b->path->assumed_below)
        return;
    builder_assume(b);
    b->path->assumed_below = b->graph->node_count;
}

/* In a call through a vtable, classes that select the same method share one guard. */
static void add_receiver(Receiver *receivers, uint32_t *count, Receiver receiver, bool virtual)
{
    uint32_t i = 0;
    while (i < *count && !(virtual && receivers[i].method == receiver.method))
        i++;
    if (i < *count) {
        receiver.count += receivers[i].count;
        receiver.class = NULL;
    } else {
        ++*count;
    }
    for (; i > 0 && receivers[i - 1].count < receiver.count; i--)
        receivers[i] = receivers[i - 1];
    receivers[i] = receiver;
}

/* A profile holds its classes weakly, and a graph its constants strongly. False if it is too late. */
static bool keep_class(Graph *g, const Class *class)
{
    return !class_is_mortal(class) || node_constant_ref(g, mirror_if_alive(g->thread, class), NULL)->object;
}

/* A copy of what the call has seen. A call through a method handle has seen only "others". */
static CallProfile copy_profile(const Call *call)
{
    uint32_t cached = (uint32_t)IMMEDIATE(call->instruction, cached);
    Op base = op_base(call->instruction->op);
    if (base == OP_call_member_0)
        return (CallProfile){.counts[CALL_PROFILE_CLASSES] = 1};
    return base == OP_call_cached_0 ? (CallProfile){{cached}, {1}}
                                    : *(const CallProfile *)method_area_at(cached);
}

static bool is_among(const Class *class, Class *const *classes, unsigned count)
{
    while (count > 0 && classes[count - 1] != class)
        count--;
    return count > 0;
}

/* The class that a plan names may be one that this call has yet to meet. Classes of one name in several
 * loaders have the same key, so those that the call has `taken` already are passed over. */
static Class *planned_receiver(Graph *g, const Call *call, const CallProfile *seen, Class *class,
                               Class *const *taken, unsigned taken_count)
{
    uint64_t key = plan_key(g->plan, class ? class_key(class) : 0);
    if (!key || !plan_is_followed(g->plan))
        return key ? class : NULL;
    for (unsigned i = 0; i < CALL_PROFILE_CLASSES && seen->classes[i]; i++) {
        class = class_from_id(seen->classes[i]);
        if (class_key(class) == key && !is_among(class, taken, taken_count))
            return class;
    }
    unsigned skipped = 0;
    do
        class = class_with_key(key, call->resolved->holder, skipped++);
    while (class && is_among(class, taken, taken_count));
    if (!class || !keep_class(g, class))
        plan_fail(g->plan, "a class whose objects it expects is not loaded");
    return plan_has_failed(g->plan) ? NULL : class;
}

/* Lists the profile's receivers that can occur here, most frequent first. Returns the count of the others. */
static uint32_t read_profile(Graph *g, const Call *call, Type type, const Method *method, Receiver *receivers,
                             uint32_t *count)
{
    CallProfile profile = copy_profile(call), seen = {0};
    for (unsigned i = 0, kept = 0; i < CALL_PROFILE_CLASSES && profile.classes[i]; i++) {
        const Class *class = class_from_id(profile.classes[i]);
        if ((!type.class || class_is_subtype(class, type.class)) && keep_class(g, class)) {
            seen.classes[kept] = profile.classes[i];
            seen.counts[kept++] = profile.counts[i];
        }
    }
    Class *taken[CALL_PROFILE_CLASSES];
    uint32_t others = plan_number(g->plan, profile.counts[CALL_PROFILE_CLASSES]);
    for (unsigned i = 0; i < CALL_PROFILE_CLASSES; i++) {
        Class *class = seen.classes[i] ? class_from_id(seen.classes[i]) : NULL;
        if (g->plan)
            class = taken[i] = planned_receiver(g, call, &seen, class, taken, i);
        if (!class)
            break;
        Receiver receiver = {selected_for(g, class, call->resolved), class};
        receiver.count = plan_number(g->plan, seen.counts[i]) + 1;
        if (!receiver.method)
            others += receiver.count;
        else
            add_receiver(receivers, count, receiver, method->vtable_index != NO_VTABLE_INDEX);
    }
    return others;
}

static Node *guard_for(Builder *b, const Call *call, const Method *method, Receiver receiver)
{
    Node *guard = builder_node(b, receiver.class ? OP_if_instance_exact : OP_if_selects, call->arguments, 1);
    if (receiver.class) {
        IMMEDIATE(guard, depth) = receiver.class->display_index;
        IMMEDIATE(guard, id) = class_id(receiver.class);
    } else {
        IMMEDIATE(guard, vtable_index) = method->vtable_index;
        IMMEDIATE(guard, method) = method_area_offset(receiver.method);
    }
    return guard;
}

static void call_by_profile(Builder *b, const Call *call, Type type, const Method *method)
{
    Receiver receivers[CALL_PROFILE_CLASSES];
    uint32_t count = 0, others = read_profile(b->graph, call, type, method, receivers, &count), left = others;
    for (uint32_t i = 0; i < count; i++)
        left += receivers[i].count;
    bool complete =
        count && !others && b->trusts_profiles && !builder_distrusts(b, b->path->frame->code, call->site);
    uint32_t guarded = 0;
    for (; guarded < count && guarded < MAX_GUARDS; guarded++) {
        Receiver receiver = receivers[guarded];
        float share = (float)receiver.count / (float)left;
        bool inlines = should_inline(b, receiver.method, b->path->frequency * share);
        bool last = complete && guarded == count - 1;
        if (!(last || (share >= GUARD_SHARE && (inlines || share > 0.9F))))
            break;
        Path *hit, *miss;
        builder_branch(b, guard_for(b, call, method, receiver), share, &hit, &miss);
        if (hit) {
            builder_select(b, hit);
            call_known(b, call, receiver.method, false);
        }
        if (!miss)
            return;
        builder_select(b, miss);
        b->site = call->site;
        left -= receiver.count;
    }
    if (complete && guarded == count)
        builder_exit(b);
    else
        call_by_table(b, call, method);
}

static void call_dispatched(Builder *b, const Call *call)
{
    Node *receiver = call->arguments[0];
    Type type = type_of(b, receiver);
    Method *method = call->resolved;
    Method *exact = type.exact ? selected_for(b->graph, type.class, method) : NULL;
    if (exact) {
        call_known(b, call, exact, true);
        return;
    }
    /* A known superclass narrows the call to its own method, which may be one that nothing overrides. */
    if (type.class && !class_is_interface(type.class) && !(method->access & ACC_PRIVATE) &&
        class_is_subtype(type.class, method->holder)) {
        Method *narrowed = select_method_quietly(type.class, method);
        if (narrowed && narrowed->vtable_index != NO_VTABLE_INDEX && narrowed->access & ACC_PUBLIC)
            method = narrowed;
    }
    Graph *g = b->graph;
    bool is_alone = method->vtable_index != NO_VTABLE_INDEX && !method->overridden;
    if (plan_allows(g->plan, is_alone, "a method that it calls has been overridden") &&
        plan_has_code(g->plan, g->thread, method)) {
        if (!(method->access & ACC_FINAL))
            assume_not_overridden(b, method, receiver);
        call_known(b, call, method, true);
    } else {
        call_by_profile(b, call, type, method);
    }
}

static Method *member_target(const Node *member)
{
    return member->object ? OBJECT_FIELD(Method *, *member->object, library_offsets.member_target) : NULL;
}

/* A handle's form may be replaced, but only by one that does the same. */
static void call_through_handle(Builder *b, Call *call)
{
    const Instruction *instruction = call->instruction;
    Linker linker = (Linker)IMMEDIATE(instruction, cached);
    Node *member = call->arguments[instruction->input_count - 1];
    if (linker == LINKER_INVOKE_BASIC) {
        member = call->arguments[0];
        if (member->object)
            member =
                fold_field(b, fold_field(b, member, library_offsets.handle_form), library_offsets.form_entry);
    }
    Method *target = member_target(member);
    if (target && linker >= LINKER_TO_VIRTUAL) {
        call->resolved = target;
        call_dispatched(b, call);
    } else if (plan_has_code(b->graph->plan, b->graph->thread, target)) {
        call_known(b, call, target, linker == LINKER_TO_SPECIAL);
    } else {
        emit_call(b, call, op_base(instruction->op), instruction->input_count, linker, call->resolved);
    }
}

/* Answers Reflection.getCallerClass, if the frame that it would find is in the graph. */
static bool fold_caller(Builder *b, const Call *call)
{
    const Frame *frame = b->path->frame;
    if (!passes.on[PASS_FOLD] || !(frame->code->method->flags & METHOD_CALLER_SENSITIVE) ||
        !library_asks_for_caller(call->resolved))
        return false;
    do
        frame = frame->caller;
    while (frame && library_passes_calls_on(frame->code->method));
    if (!frame)
        return false;
    b->path->slots[call->instruction->out] =
        node_constant_ref(b->graph, frame->code->method->holder->mirror, NULL);
    builder_flow(b, call->site + 1);
    return true;
}

void build_call(Builder *b, const Instruction *instruction, Node **arguments)
{
    Call call = {instruction, arguments, method_area_at((uint32_t)IMMEDIATE(instruction, method)), b->site};
    switch (op_base(instruction->op)) {
    case OP_call_static_0:
    case OP_call_direct_0:
        if (library_customizes_handle(call.resolved) && arguments[0]->object)
            builder_flow(b, call.site + 1);
        else if (!fold_caller(b, &call))
            call_known(b, &call, call.resolved, op_base(instruction->op) == OP_call_direct_0);
        break;
    case OP_call_handle_0:
    case OP_call_member_0:
        call_through_handle(b, &call);
        break;
    default:
        call_dispatched(b, &call);
    }
}
