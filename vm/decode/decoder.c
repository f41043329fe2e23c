/* Decodes a whole method: finds its blocks, orders them, and adds what is not in its bytecode (counters, the
 * lock of a synchronized method, the body of a native or intrinsic one). The bytecode is verified or trusted.
 */
#include "vm/decode/decoder.h"

#include <stdlib.h>

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "vm/code/heat.h"
#include "vm/code/passes.h"
#include "vm/code/print.h"
#include "vm/code/upcalls.h"
#include "vm/decode/state.h"
#include "vm/decode/trace_steps.h"

#define SPARE_STACK_ENTRIES 4 /* For an appendix, or a constant that the decoder adds. */
#define MAX_FRAME_SLOTS UINT16_MAX

void decoder_emit(Decoder *d, const Instruction *instruction)
{
    assembler_emit(&d->assembler, instruction);
    d->result_is_last = op_infos[instruction->op].out_offset;
}

uint32_t decoder_local_slot(Decoder *d, uint32_t local, bool is_ref)
{
    uint32_t *slot = &d->local_slots[2 * local + is_ref];
    if (!*slot)
        *slot = ++d->slot_count;
    return *slot - 1;
}

bool decoder_has_local_slot(const Decoder *d, uint32_t local, bool is_ref)
{
    return d->local_slots[2 * local + is_ref] != 0;
}

static Label reach_block(Decoder *d, uint32_t bci, uint32_t depth)
{
    Position *position = &d->positions[bci];
    if (!(position->marks & MARK_REACHED)) {
        position->marks |= MARK_REACHED;
        position->depth = (uint16_t)depth;
        position->label = assembler_new_label(&d->assembler);
        if (position->marks & MARK_HANDLER)
            assembler_new_label(&d->assembler);
        if (bci < d->lowest_pending)
            d->lowest_pending = bci;
        if (d->subroutines)
            subroutines_reach(d, bci);
    }
    return position->label;
}

Label decoder_reach(Decoder *d, uint32_t bci, uint32_t depth)
{
    if (unlikely(d->window))
        window_reach(d, bci, depth);
    return reach_block(d, bci, depth);
}

Label decoder_reach_handler(Decoder *d, uint32_t bci)
{
    return reach_block(d, bci, 1) + 1;
}

/* Gives the arguments the first slots, and lists them. */
static void place_arguments(Decoder *d, Input *arguments)
{
    uint32_t local = 0;
    if (!(d->method->access & ACC_STATIC))
        *arguments++ = (Input){(uint16_t)decoder_local_slot(d, local++, true), true};
    for (const char *p = d->method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p)) {
        bool is_ref = descriptor_type(p) == TYPE_REF;
        *arguments++ = (Input){(uint16_t)decoder_local_slot(d, local, is_ref), is_ref};
        local += type_width(descriptor_type(p));
    }
}

/* Marks the blocks, and gives a slot to each local that is used. */
static void scan(Decoder *d)
{
    const uint8_t *code = d->body.bytecode;
    for (uint32_t bci = 0, next; bci < d->body.length; bci = next) {
        next = bci + bytecode_length(code, bci, d->body.length);
        if (next == bci)
            fatal("malformed bytecode at %u in %s", bci, method_external_name(d->method));
        LocalAccess access;
        if (bytecode_local_access(code + bci, &access)) {
            decoder_local_slot(d, access.index, access.opcode == BC_ALOAD || access.opcode == BC_ASTORE);
            continue;
        }
        if (code[bci] == BC_JSR || code[bci] == BC_JSR_W)
            subroutines_count_caller(d, (uint32_t)bytecode_target(code, bci, 0));
        for (uint32_t i = bytecode_target_count(code, bci); i-- > 0;) {
            int64_t target = bytecode_target(code, bci, i);
            d->positions[target].marks |= MARK_BLOCK | (target <= bci ? MARK_LOOP : 0);
            d->positions[next].marks |= MARK_BLOCK;
        }
    }
    handlers_begin(d);
}

static void emit_counter(Decoder *d, Op op)
{
    if (!d->counting)
        return;
    Instruction counter = {op};
    if (op != OP_count)
        IMMEDIATE(&counter, trigger) = warm_count(op);
    decoder_emit(d, &counter);
}

static void begin_block(Decoder *d, uint32_t bci)
{
    Assembler *a = &d->assembler;
    Position *position = &d->positions[bci];
    position->marks |= MARK_DECODED;
    if (unlikely(passes.debuggable) && position->marks & MARK_BLOCK)
        points_close_block(d);
    if (position->marks & MARK_HANDLER) {
        assembler_bind(a, position->label + 1);
        decoder_emit(d, &(Instruction){OP_catch, stack_home(d, 0)});
    }
    assembler_bind(a, position->label);
    stack_reset(d, position->depth);
    if (d->subroutines)
        subroutines_begin_block(d, bci);
    if (d->window)
        window_begin_block(d, bci);
    if (position->marks & MARK_BLOCK && !(position->marks & MARK_LOOP))
        emit_counter(d, OP_count);
}

/* Thread.stop can throw at the start of a loop, so in a method with handlers that is a site with a link. */
static void begin_loop(Decoder *d)
{
    Assembler *a = &d->assembler;
    emit_counter(d, OP_count_loop);
    if (!d->handlers)
        return;
    if (!d->counting)
        decoder_emit(d, &(Instruction){OP_nop});
    a->sites.items[a->sites.count - 1].link = a->link;
}

/* Decodes from `bci` for as long as control falls through into blocks that are not decoded yet. */
static void decode_run(Decoder *d, uint32_t bci)
{
    for (bool first = true;; first = false) {
        uint8_t marks = d->positions[bci].marks;
        if (!first && marks & MARK_BLOCK) {
            stack_flush(d);
            Label label = decoder_reach(d, bci, d->depth);
            if (marks & (MARK_DECODED | MARK_HANDLER)) {
                assembler_emit_jump(&d->assembler, label);
                return;
            }
        }
        d->assembler.bci = (uint16_t)bci;
        if (first || marks & MARK_BLOCK)
            begin_block(d, bci);
        if (d->handlers && (first || marks & MARK_RANGE_EDGE))
            handlers_enter(d, bci);
        if (marks & MARK_LOOP)
            begin_loop(d);
        if (unlikely(marks & MARK_PLACES))
            d->layout = value_places_of(d);
        if (unlikely(passes.debuggable))
            points_add(d, bci);
        decode_step_if_tracing(d, STEP_BEFORE);
        if (!(unlikely(d->window) ? window_decode_bytecode(d, &bci) : decode_bytecode(d, &bci)))
            return;
        if (unlikely(!passes.on[PASS_FORWARD])) {
            stack_flush(d);
            d->result_is_last = false;
        }
        decode_step_if_tracing(d, STEP_AFTER);
    }
}

static void decode_blocks(Decoder *d)
{
    /* A subroutine's callers are not told apart, so a local can seem live on a path that never set it. */
    for (uint32_t slot = d->method->argument_count; d->subroutines && slot < d->lock_slot; slot++)
        assembler_emit_constant(&d->assembler, (uint16_t)slot, 0);
    decoder_reach(d, 0, 0);
    while (d->lowest_pending < d->body.length) {
        uint32_t bci = d->lowest_pending++;
        if ((d->positions[bci].marks & (MARK_REACHED | MARK_DECODED)) == MARK_REACHED)
            decode_run(d, bci);
    }
}

/* Emits an instruction on some of the arguments, and returns its result. `sequel` follows it for a debugger.
 */
static void emit_body(Decoder *d, Instruction instruction, const Input *arguments, uint32_t count,
                      Instruction sequel)
{
    instruction.out = stack_home(d, 0);
    instruction.input_count = count;
    instruction.listed_inputs = arguments;
    for (uint32_t i = 0; i < count && i < MAX_FIXED_ARGUMENTS; i++)
        instruction.fixed_inputs[i] = arguments[i];
    if (instruction.op != OP_NONE)
        decoder_emit(d, &instruction);
    if (unlikely(passes.debuggable) && sequel.op != OP_NONE)
        decoder_emit(d, &sequel);
    stack_push_slot(d, instruction.out, type_width(d->method->return_type));
    decoder_emit_return(d);
}

static void emit_intrinsic(Decoder *d, const Intrinsic *intrinsic, const Input *arguments)
{
    Instruction instruction = {intrinsic->op};
    if (intrinsic->leaf)
        IMMEDIATE(&instruction, function) = (int64_t)(uintptr_t)intrinsic->leaf;
    else if (intrinsic->routine)
        IMMEDIATE(&instruction, function) = (int64_t)(uintptr_t)intrinsic->routine;
    for (unsigned i = 0; i < COUNT_OF(intrinsic->fields) && intrinsic->fields[i]; i++)
        instruction.immediates[i] = known_field_offset(d->holder->name->text, intrinsic->fields[i]);
    uint32_t count = d->method->argument_count - intrinsic->ignores_receiver;
    emit_body(d, instruction, arguments + intrinsic->ignores_receiver,
              op_has(intrinsic->op, OP_VARIADIC) ? count : op_infos[intrinsic->op].input_count,
              (Instruction){intrinsic->notice ? OP_notice : OP_NONE, .immediates = {intrinsic->notice}});
}

static void emit_native(Decoder *d, const Input *arguments)
{
    Method *method = d->method;
    Instruction instruction = {OP_run_native_0};
    Linker linker = method->flags & METHOD_POLYMORPHIC ? library_linker_named(method->name) : LINKER_NONE;
    if (linker != LINKER_NONE) {
        library_prepare_linkers();
        instruction.op = linker == LINKER_INVOKE_BASIC ? OP_call_handle_0 : OP_call_member_0;
        IMMEDIATE(&instruction, cached) = linker;
    }
    IMMEDIATE(&instruction, method) = method_area_offset(method_current(method));
    if (method->access & ACC_SYNCHRONIZED)
        handlers_enter(d, 0);
    emit_body(d, instruction, arguments, method->argument_count, (Instruction){OP_checkpoint});
}

static void emit_lock(Decoder *d)
{
    uint16_t lock = (uint16_t)d->lock_slot;
    if (d->method->access & ACC_STATIC) {
        Instruction mirror = {OP_constant_class, lock};
        IMMEDIATE(&mirror, mirror) = d->holder->mirror;
        decoder_emit(d, &mirror);
    } else {
        assembler_emit_move(&d->assembler, lock, 0);
    }
    decoder_emit(d, &(Instruction){OP_monitor_enter, 0, 1, {{lock}}});
    d->unlock_label = assembler_new_label(&d->assembler);
    handlers_add_unlocking(d, d->unlock_label);
}

static void emit_unlocking_handler(Decoder *d)
{
    uint16_t exception = stack_home(d, 0);
    d->assembler.link = 0;
    assembler_bind(&d->assembler, d->unlock_label);
    d->landmarks.unlock_offset = points_next_offset(d);
    decoder_emit(d, &(Instruction){OP_catch, exception});
    decoder_emit(d, &(Instruction){OP_monitor_exit, 0, 1, {{(uint16_t)d->lock_slot}}});
    decoder_emit(d, &(Instruction){OP_throw, 0, 1, {{exception}}});
}

/* Returns the label at which an intrinsic that declines goes on, which is bound only if there is one. */
static Label emit_method(Decoder *d, const Input *arguments)
{
    Method *method = d->method;
    Label fallback = assembler_new_label(&d->assembler);
    bool large = d->first_stack_slot + d->body.max_stack + SPARE_STACK_ENTRIES > MAX_UNCHECKED_FRAME_SLOTS;
    const Intrinsic *intrinsic = intrinsic_find(method);
    d->counting = passes.on[PASS_REDECODE] && method->code_attribute;
    decode_step_if_tracing(d, STEP_ENTRY);
    if (!intrinsic)
        emit_counter(d, OP_count_entry);
    if (large)
        decoder_emit(d, &(Instruction){OP_check_frame});
    if (d->window)
        window_emit_arrays(d);
    if (method->access & ACC_SYNCHRONIZED)
        emit_lock(d);
    d->landmarks = (Points){points_next_offset(d), NO_OFFSET, NO_OFFSET};
    d->needs_checkpoint = method->access & ACC_SYNCHRONIZED;
    /* The constructor of Object registers a finalizer even if its own body runs. */
    if (!intrinsic && !d->holder->super && method->name == SYMBOL("<init>"))
        decoder_emit(d, &(Instruction){OP_register_finalizer, 0, 1, {{0}}});
    if (intrinsic) {
        /* A debugger steps through the bytecode, and stops in it. */
        bool gives_way = passes.debuggable && method->code_attribute && !intrinsic->essential;
        d->landmarks.intrinsic_offset = gives_way ? points_next_offset(d) : NO_OFFSET;
        emit_intrinsic(d, intrinsic, arguments);
        if (!op_has(intrinsic->op, OP_DECLINES) && !gives_way)
            return fallback;
        assembler_bind(&d->assembler, fallback);
        d->counting = passes.on[PASS_REDECODE];
        emit_counter(d, OP_count_loop); /* The body is entered as a loop is, so it can grow hot by itself. */
    }
    if (method->code_attribute)
        decode_blocks(d);
    else
        emit_native(d, arguments);
    if (method->access & ACC_SYNCHRONIZED)
        emit_unlocking_handler(d);
    return fallback;
}

/* Finds the blocks and places the locals. */
static void begin(Decoder *d, Method *method, StackWindow *window, Input *arguments)
{
    *d = (Decoder){.method = method, .holder = method_version(method), .window = window};
    d->body =
        method->code_attribute ? method_body(method) : (MethodBody){.max_locals = 2 * method->argument_count};
    d->assembler = assembler_begin(d->body.length / 2 + 16);
    d->positions = xcalloc(d->body.length + 1, sizeof *d->positions);
    d->local_slots = xcalloc(2 * (size_t)d->body.max_locals + 1, sizeof *d->local_slots);
    d->stack = xmalloc((d->body.max_stack + SPARE_STACK_ENTRIES) * sizeof *d->stack);
    place_arguments(d, arguments);
    scan(d);
}

/* Returns what emit_method does. */
static Label attempt(Decoder *d, Method *method, StackWindow *window, const uint32_t *layout_bci)
{
    Input arguments[MAX_ARGUMENTS];
    begin(d, method, window, arguments);
    if (layout_bci)
        d->positions[*layout_bci].marks |= MARK_PLACES;
    d->lock_slot = d->slot_count;
    d->slot_count += (method->access & ACC_SYNCHRONIZED) != 0;
    if (window)
        window_place_slots(d);
    d->first_stack_slot = d->slot_count;
    return emit_method(d, arguments);
}

static Code *finish(Decoder *d, Label fallback)
{
    Assembler *a = &d->assembler;
    Code *code = assembler_finish(a, d->method, d->slot_count + 1);
    if (code)
        code->fallback_offset = a->labels.items[fallback];
    if (code && unlikely(passes.debuggable)) {
        code->points = points_finish(d, code);
        debug_arm_new_code(code);
    }
    return code;
}

/* `code` is what was made of the attempt, or null. */
static void release(Decoder *d, Code *code)
{
    handlers_end(d, code);
    assembler_release(&d->assembler);
    free(d->positions);
    free(d->local_slots);
    free(d->stack);
    free(d->points.items);
    subroutines_end(d);
}

static void publish(Method *method, Code *code)
{
    Code *first = NULL;
    if (atomic_compare_exchange_strong(&method->code, &first, code)) {
        print_code_if_wanted(code);
    } else {
        code_free(code);
        code = first;
    }
    uint32_t none = 0;
    atomic_compare_exchange_strong(&method->entry, &none, method_area_offset(code->instructions));
}

Code *decoder_make_code(Method *method)
{
    int64_t start_nanos = options.stats ? stats_clock_nanos() : 0;
    Decoder d;
    Label fallback = attempt(&d, method, NULL, NULL);
    while (d.window ? !window_is_settled(d.window) : d.slot_count >= MAX_FRAME_SLOTS) {
        release(&d, NULL);
        fallback = attempt(&d, method, d.window ?: window_new(&d), NULL);
    }
    Code *code = finish(&d, fallback);
    release(&d, code);
    window_free(d.window);
    if (code && options.stats)
        stats_count_code(code, start_nanos);
    return code;
}

bool decode_method_slow(Thread *t, Method *method)
{
    if (method->access & ACC_ABSTRACT) {
        AUTO_FREE char *name = method_external_name(method);
        return throw_new(t, "java/lang/AbstractMethodError", "'%s'", name);
    }
    if (!library_prepare_offsets(t) || (intrinsic_find_may_load(method) && !thread_check_visible_step(t)))
        return false;
    const uint8_t *attributes = method->attributes;
    Code *code = decoder_make_code(method);
    if (!code)
        return throw_out_of_memory(t, "Metaspace");
    /* Looking for an intrinsic may poll, and so let an agent redefine the method. */
    if (unlikely(method->attributes != attributes)) {
        code_free(code);
        return decode_method(t, method);
    }
    publish(method, code);
    return true;
}

uint32_t *decoder_local_slots(Method *method)
{
    Decoder d;
    Input arguments[MAX_ARGUMENTS];
    begin(&d, method, NULL, arguments);
    uint32_t *local_slots = d.local_slots;
    d.local_slots = NULL;
    release(&d, NULL);
    return local_slots;
}

ValuePlaces *decoder_value_places(Method *method, uint32_t bci)
{
    Decoder d;
    attempt(&d, method, NULL, &bci);
    release(&d, NULL);
    if (d.slot_count < MAX_FRAME_SLOTS)
        return d.layout;
    free(d.layout);
    return NULL;
}
