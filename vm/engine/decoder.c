/* Decodes a whole method: finds its blocks, orders them, and adds what is not in its bytecode (counters, the
 * lock of a synchronized method, the body of a native or intrinsic one). The bytecode is verified or trusted.
 */
#include "vm/engine/decoder.h"

#include <stdlib.h>

#include "loader/loader.h"
#include "runtime/bytecode.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/pool.h"
#include "vm/engine/decode_state.h"
#include "vm/engine/known.h"
#include "vm/engine/link.h"
#include "vm/engine/liveness.h"
#include "vm/engine/passes.h"
#include "vm/engine/print.h"
#include "vm/intrinsics/intrinsic.h"
#include "vm/invoke/link.h"
#include "vm/opt/tier.h"

#define HANDLER_BYTES 8
#define SPARE_STACK_ENTRIES 4 /* For an appendix, or a constant that the decoder adds. */
#define MAX_FRAME_SLOTS UINT16_MAX
#define MAX_CATCHES (1 << 24) /* That Site.link can index. */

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

Label decoder_reach(Decoder *d, uint32_t bci, uint32_t depth)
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
    }
    return position->label;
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
            decoder_local_slot(d, access.index,
                               access.opcode == BC_ALOAD || access.opcode == BC_ASTORE ||
                                   access.opcode == BC_RET);
            continue;
        }
        d->jsr_count += code[bci] == BC_JSR || code[bci] == BC_JSR_W;
        for (uint32_t i = bytecode_target_count(code, bci); i-- > 0;) {
            int64_t target = bytecode_target(code, bci, i);
            d->positions[target].marks |= MARK_BLOCK | (target <= bci ? MARK_LOOP : 0);
            d->positions[next].marks |= MARK_BLOCK;
        }
    }
    for (unsigned i = 0; i < d->body.handler_count; i++) {
        const uint8_t *handler = d->body.handlers + (size_t)i * HANDLER_BYTES;
        d->positions[read_u16(handler)].marks |= MARK_RANGE_EDGE;
        d->positions[read_u16(handler + 2)].marks |= MARK_RANGE_EDGE;
        d->positions[read_u16(handler + 4)].marks |= MARK_BLOCK | MARK_HANDLER;
    }
}

/* Appends the handlers that cover `bci`. Of those for one type only the first can be chosen, which keeps the
 * lists of nested ranges short. Returns whether the last catches everything. */
static bool append_covering_handlers(Decoder *d, uint32_t bci)
{
    uint32_t first = d->catches.count;
    bool catches_all = false;
    for (unsigned i = 0; i < d->body.handler_count && !catches_all; i++) {
        const uint8_t *handler = d->body.handlers + (size_t)i * HANDLER_BYTES;
        uint16_t type = read_u16(handler + 6);
        if (bci < read_u16(handler) || bci >= read_u16(handler + 2) || bit_test(d->listed_types, type))
            continue;
        Label catch_label = decoder_reach(d, read_u16(handler + 4), 1) + 1;
        VECTOR_PUSH(&d->catches, (Catch){catch_label + 1, type});
        bit_set(d->listed_types, type);
        catches_all = !type;
    }
    for (uint32_t i = first; i < d->catches.count; i++)
        bit_clear(d->listed_types, d->catches.items[i].type);
    return catches_all;
}

/* Lists the handlers for the sites that follow. */
static void list_handlers(Decoder *d, uint32_t bci)
{
    if (d->catches.count > MAX_CATCHES)
        return;
    if (!d->catches.count)
        VECTOR_PUSH(&d->catches, (Catch){0});
    uint32_t first = d->catches.count;
    if (!append_covering_handlers(d, bci) && d->method->access & ACC_SYNCHRONIZED)
        VECTOR_PUSH(&d->catches, (Catch){d->unlock_label + 1});
    d->assembler.link = d->catches.count > first ? first : 0;
    if (d->assembler.link)
        VECTOR_PUSH(&d->catches, (Catch){0});
}

static void emit_counter(Decoder *d, Op op)
{
    if (d->counting)
        decoder_emit(d, &(Instruction){op, .immediates = {0, tier_first_trigger(op)}});
}

static void begin_block(Decoder *d, uint32_t bci)
{
    Assembler *a = &d->assembler;
    Position *position = &d->positions[bci];
    position->marks |= MARK_DECODED;
    if (position->marks & MARK_HANDLER) {
        assembler_bind(a, position->label + 1);
        decoder_emit(d, &(Instruction){OP_catch, stack_home(d, 0)});
    }
    assembler_bind(a, position->label);
    stack_reset(d, position->depth);
    if (position->marks & MARK_BLOCK)
        emit_counter(d, position->marks & MARK_LOOP ? OP_count_loop : OP_count);
}

/* Decodes from `bci` for as long as control falls through into blocks that are not decoded yet. */
static void decode_run(Decoder *d, uint32_t bci)
{
    bool has_handlers = d->body.handler_count || d->method->access & ACC_SYNCHRONIZED;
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
        if (has_handlers && (first || marks & MARK_RANGE_EDGE))
            list_handlers(d, bci);
        if (!decode_bytecode(d, &bci))
            return;
    }
}

/* Leads each ret to the jsrs that it may belong to. Returns whether that reaches new blocks. */
static bool connect_subroutines(Decoder *d)
{
    for (const Subroutine *ret = d->rets.items; ret < d->rets.items + d->rets.count; ret++)
        for (uint32_t i = 0; i < d->jsrs.count; i++) {
            const Subroutine *jsr = &d->jsrs.items[i];
            if (jsr->local != ret->local && jsr->local >= 0)
                continue;
            uint32_t next = jsr->bci + bytecode_length(d->body.bytecode, jsr->bci, d->body.length);
            const Position *position = &d->positions[next];
            /* A subroutine may leave the stack higher or lower than it found it, but always by the same. */
            bool other_depth = position->marks & MARK_REACHED ? position->depth != ret->depth
                                                              : jsr->depth != ret->depth && d->rets.count > 1;
            if (next < d->body.length && !other_depth)
                d->assembler.tables.items[ret->table_index + i] = decoder_reach(d, next, ret->depth);
        }
    return d->lowest_pending < d->body.length;
}

static void decode_blocks(Decoder *d)
{
    /* A subroutine's callers are not told apart, so a local can seem live on a path that never set it. */
    for (uint32_t slot = d->method->argument_count; d->jsr_count && slot < d->lock_slot; slot++)
        assembler_emit_constant(&d->assembler, (uint16_t)slot, 0);
    decoder_reach(d, 0, 0);
    do {
        while (d->lowest_pending < d->body.length) {
            uint32_t bci = d->lowest_pending++;
            if ((d->positions[bci].marks & (MARK_REACHED | MARK_DECODED)) == MARK_REACHED)
                decode_run(d, bci);
        }
    } while (d->rets.count && connect_subroutines(d));
}

/* Emits an instruction on some of the arguments, and returns its result. */
static void emit_body(Decoder *d, Instruction instruction, const Input *arguments, uint32_t count)
{
    instruction.out = stack_home(d, 0);
    instruction.input_count = count;
    instruction.listed_inputs = arguments;
    for (uint32_t i = 0; i < count && i < MAX_FIXED_ARGUMENTS; i++)
        instruction.fixed_inputs[i] = arguments[i];
    if (instruction.op != OP_NONE)
        decoder_emit(d, &instruction);
    stack_push_slot(d, instruction.out, type_width(d->method->return_type));
    decoder_emit_return(d);
}

static void emit_intrinsic(Decoder *d, const Intrinsic *intrinsic, const Input *arguments)
{
    Instruction instruction = {intrinsic->op, .immediates = {(int64_t)(uintptr_t)intrinsic->leaf}};
    for (unsigned i = 0; i < COUNT_OF(intrinsic->fields) && intrinsic->fields[i]; i++)
        instruction.immediates[i] = known_field_offset(d->holder->name->text, intrinsic->fields[i]);
    uint32_t count = d->method->argument_count - intrinsic->ignores_receiver;
    emit_body(d, instruction, arguments + intrinsic->ignores_receiver,
              op_has(intrinsic->op, OP_VARIADIC) ? count : op_infos[intrinsic->op].input_count);
}

static void emit_native(Decoder *d, const Input *arguments)
{
    Method *method = d->method;
    Instruction instruction = {OP_run_native_0, .immediates = {method_area_offset(method)}};
    Linker linker = method->flags & METHOD_POLYMORPHIC ? link_linker_named(method->name) : LINKER_NONE;
    if (linker != LINKER_NONE) {
        link_prepare_linkers();
        instruction = (Instruction){linker == LINKER_INVOKE_BASIC ? OP_call_handle_0 : OP_call_member_0,
                                    .immediates = {linker, method_area_offset(method)}};
    }
    if (method->access & ACC_SYNCHRONIZED)
        list_handlers(d, 0);
    emit_body(d, instruction, arguments, method->argument_count);
}

static void emit_lock(Decoder *d)
{
    uint16_t lock = (uint16_t)d->lock_slot;
    if (d->method->access & ACC_STATIC)
        decoder_emit(d, &(Instruction){OP_constant_class, lock, .immediates = {d->holder->mirror}});
    else
        assembler_emit_move(&d->assembler, lock, 0);
    decoder_emit(d, &(Instruction){OP_monitor_enter, 0, 1, {{lock}}});
    d->unlock_label = assembler_new_label(&d->assembler);
}

static void emit_unlocking_handler(Decoder *d)
{
    uint16_t exception = stack_home(d, 0);
    d->assembler.link = 0;
    assembler_bind(&d->assembler, d->unlock_label);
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
    if (!intrinsic)
        emit_counter(d, OP_count_entry);
    if (large)
        decoder_emit(d, &(Instruction){OP_check_frame});
    if (method->access & ACC_SYNCHRONIZED)
        emit_lock(d);
    if (intrinsic) {
        emit_intrinsic(d, intrinsic, arguments);
        if (!op_has(intrinsic->op, OP_DECLINES))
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

static Code *finish(Decoder *d, Label fallback)
{
    Assembler *a = &d->assembler;
    Code *code = assembler_finish(a, d->method, d->slot_count + 1);
    if (!code)
        return NULL;
    for (uint32_t i = 0; i < d->catches.count; i++) {
        Catch *handler = &d->catches.items[i];
        if (handler->offset)
            handler->offset = a->labels.items[handler->offset - 1];
    }
    code->catches = d->catches.items;
    d->catches.items = NULL;
    code->fallback_offset = a->labels.items[fallback];
    return code;
}

static void release(Decoder *d)
{
    assembler_release(&d->assembler);
    free(d->positions);
    free(d->local_slots);
    free(d->stack);
    free(d->catches.items);
    free(d->listed_types);
    free(d->jsrs.items);
    free(d->rets.items);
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

/* What instruction bodies need from classes that are loaded by the time any code runs. */
static bool learn_class_library(Thread *t)
{
    if (!engine_known.boolean_array) {
        Class *booleans = class_array_of(t, class_primitive(TYPE_BOOLEAN));
        if (!booleans)
            return false;
        engine_known.boolean_array = class_id(booleans);
    }
    if (!engine_known.referent && KNOWN_LOADED_CLASS("java/lang/ref/Reference"))
        engine_known.referent = KNOWN_OFFSET("java/lang/ref/Reference", "referent");
    return true;
}

bool decode_method_slow(Thread *t, Method *method)
{
    if (method->access & ACC_ABSTRACT) {
        AUTO_FREE char *name = method_external_name(method);
        return throw_new(t, "java/lang/AbstractMethodError", "'%s'", name);
    }
    if (!learn_class_library(t))
        return false;
    Decoder d = {.method = method, .holder = method->holder};
    d.body =
        method->code_attribute ? method_body(method) : (MethodBody){.max_locals = 2 * method->argument_count};
    d.assembler = assembler_begin(d.body.length / 2 + 16);
    d.positions = xcalloc(d.body.length + 1, sizeof *d.positions);
    d.local_slots = xcalloc(2 * (size_t)d.body.max_locals + 1, sizeof *d.local_slots);
    d.stack = xmalloc((d.body.max_stack + SPARE_STACK_ENTRIES) * sizeof *d.stack);
    if (d.body.handler_count)
        d.listed_types = xcalloc(d.holder->pool->count / 64 + 1, sizeof *d.listed_types);

    Input arguments[MAX_ARGUMENTS];
    place_arguments(&d, arguments);
    scan(&d);
    d.lock_slot = d.slot_count;
    d.first_stack_slot = d.slot_count += (method->access & ACC_SYNCHRONIZED) != 0;
    Label fallback = emit_method(&d, arguments);
    bool fits = d.slot_count < MAX_FRAME_SLOTS && d.catches.count <= MAX_CATCHES;
    Code *code = fits ? finish(&d, fallback) : NULL;
    release(&d);
    if (code)
        publish(method, code);
    else if (fits)
        throw_out_of_memory(t, "Metaspace");
    else if (d.catches.count > MAX_CATCHES)
        throw_new(t, "java/lang/InternalError", "%s.%s has too many overlapping exception handlers",
                  class_external_name(method->holder), method->name->text);
    else
        throw_new(t, "java/lang/InternalError", "%s.%s uses more than %d locals and stack entries together",
                  class_external_name(method->holder), method->name->text, MAX_FRAME_SLOTS - 1);
    return code;
}
