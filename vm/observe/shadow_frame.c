#include "vm/observe/shadow_frame.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/classes/pool.h"
#include "vm/code/print.h"
#include "vm/decode/state.h"

static const TraceValue unknown = {"?"};

static void put(TraceValue *place, TraceValue value, unsigned width)
{
    place[0] = value;
    if (width == 2)
        place[1] = (TraceValue){0};
}

static void read_arguments(Thread *t, ShadowFrame *frame)
{
    const Method *method = frame->code->method;
    const Value *argument = frame->fp;
    TraceValue *local = frame->locals;
    if (!(method->access & ACC_STATIC))
        *local++ = trace_value(t, TYPE_REF, *argument++);
    for (const char *p = method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p)) {
        *local = trace_value(t, descriptor_type(p), *argument++);
        local += type_width(descriptor_type(p));
    }
}

ShadowFrame shadow_frame_begin(Thread *t, bool at_entry)
{
    ShadowFrame frame = {code_at(t->pc), t->java_stack.fp};
    const Method *method = frame.code->method;
    MethodBody body =
        method->code_attribute ? method_body(method) : (MethodBody){.max_locals = 2 * method->argument_count};
    size_t count = (size_t)body.max_locals + body.max_stack + 1;
    frame.name = xasprintf("%s.%s", class_external_name(method->holder), method->name->text);
    frame.local_count = body.max_locals;
    frame.locals = xcalloc(count, sizeof(TraceValue));
    frame.stack = frame.locals + body.max_locals;
    if (at_entry)
        read_arguments(t, &frame);
    for (size_t i = 0; !at_entry && i < count; i++)
        frame.locals[i] = unknown;
    return frame;
}

void shadow_frame_free(ShadowFrame *frame)
{
    free(frame->name);
    free(frame->locals);
}

static char *list_values(const TraceValue *values, uint32_t count, bool numbered)
{
    Buffer out = {0};
    buffer_printf(&out, "%s", "");
    for (uint32_t i = 0; i < count; i++) {
        if (!*values[i].text)
            continue;
        buffer_printf(&out, "%s", out.length ? ", " : "");
        if (numbered)
            buffer_printf(&out, "%u=", i);
        buffer_printf(&out, "%s", values[i].text);
    }
    return out.bytes;
}

char *shadow_frame_locals(const ShadowFrame *frame)
{
    return list_values(frame->locals, frame->local_count, true);
}

void shadow_frame_show_before(ShadowFrame *frame, uint32_t bci, uint32_t depth)
{
    Buffer bytecode = {0};
    print_bytecode(&bytecode, frame->code->method, bci);
    AUTO_FREE char *stack = list_values(frame->stack, depth, false), *locals = shadow_frame_locals(frame);
    int padding = 24 - (int)strlen(stack);
    trace_line("pc %-4u%-24s stack [%s]%*s locals [%s]", bci, bytecode.bytes, stack,
               padding > 0 ? padding : 0, "", locals);
    free(bytecode.bytes);
    uint8_t opcode = method_body(frame->code->method).bytecode[bci];
    if (opcode == BC_JSR || opcode == BC_JSR_W)
        frame->stack[depth] = (TraceValue){"return address"};
}

static BasicType type_of_letter(char letter)
{
    return letter == 'a'   ? TYPE_REF
           : letter == 'l' ? TYPE_LONG
           : letter == 'f' ? TYPE_FLOAT
           : letter == 'd' ? TYPE_DOUBLE
                           : TYPE_INT;
}

static BasicType member_type(const Class *holder, uint32_t index)
{
    const char *descriptor = (const char *)pool_member_descriptor(holder, index).bytes;
    if (*descriptor != '(')
        return descriptor_type(descriptor);
    for (descriptor++; *descriptor != ')';)
        descriptor = descriptor_skip(descriptor);
    return descriptor_type(descriptor + 1);
}

static BasicType constant_type(const Class *holder, uint32_t index)
{
    switch (pool_tag(holder, index)) {
    case POOL_INTEGER:
        return TYPE_INT;
    case POOL_FLOAT:
        return TYPE_FLOAT;
    case POOL_LONG:
        return TYPE_LONG;
    case POOL_DOUBLE:
        return TYPE_DOUBLE;
    case POOL_DYNAMIC:
        return member_type(holder, index);
    default:
        return TYPE_REF;
    }
}

/* Of the value that a bytecode makes. */
static BasicType result_type(const Class *holder, const uint8_t *bytecode)
{
    uint8_t opcode = *bytecode;
    switch (opcode) {
    case BC_LDC ... BC_LDC2_W:
        return constant_type(holder, opcode == BC_LDC ? bytecode[1] : read_u16(bytecode + 1));
    case BC_GETSTATIC:
    case BC_GETFIELD:
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return member_type(holder, read_u16(bytecode + 1));
    case BC_I2L ... BC_I2S:
        return type_of_letter(bytecode_name(opcode)[2]);
    case BC_LCMP ... BC_DCMPG:
    case BC_ARRAYLENGTH:
        return TYPE_INT;
    case BC_NEW:
    case BC_NEWARRAY:
    case BC_MULTIANEWARRAY:
        return TYPE_REF;
    case BC_CHECKCAST:
        return TYPE_VOID;
    default:
        return bytecode_pushes(opcode) > 0 ? type_of_letter(bytecode_name(opcode)[0]) : TYPE_VOID;
    }
}

static void access_local(ShadowFrame *frame, const uint8_t *bytecode, LocalAccess access, TraceValue *end)
{
    TraceValue *local = &frame->locals[access.index];
    if (access.opcode <= BC_ALOAD) {
        int width = bytecode_pushes(access.opcode);
        put(end - width, *local, (unsigned)width);
    } else if (access.opcode != BC_IINC) {
        put(local, *end, (unsigned)bytecode_pops(access.opcode));
    } else if (strcmp(local->text, unknown.text) != 0) {
        int32_t increment = *bytecode == BC_WIDE ? (int16_t)read_u16(bytecode + 4) : (int8_t)bytecode[2];
        *local = trace_value(NULL, TYPE_INT, (Value){.bits = (uint32_t)local->number + (uint32_t)increment});
    }
}

/* From dup to swap. `end` is the top of the stack afterwards. */
static void shuffle(uint8_t opcode, TraceValue *end)
{
    int popped = bytecode_pops(opcode), copied = bytecode_pushes(opcode) - popped;
    if (opcode == BC_SWAP) {
        TraceValue top = end[-1];
        end[-1] = end[-2];
        end[-2] = top;
        return;
    }
    TraceValue *start = end - popped - copied;
    memmove(start + copied, start, (size_t)popped * sizeof *start);
    memcpy(start, end - copied, (size_t)copied * sizeof *start);
}

void shadow_frame_update_after(Thread *t, ShadowFrame *frame, uint32_t bci, uint32_t depth,
                               const uint16_t *top_slots)
{
    const Method *method = frame->code->method;
    const uint8_t *bytecode = method_body(method).bytecode + bci;
    TraceValue *end = frame->stack + depth;
    LocalAccess access;
    if (bytecode_local_access(bytecode, &access)) {
        access_local(frame, bytecode, access, end);
    } else if (*bytecode >= BC_DUP && *bytecode <= BC_SWAP) {
        shuffle(*bytecode, end);
    } else {
        BasicType type = result_type(method_version(method), bytecode);
        unsigned width = type_width(type);
        if (width)
            put(end - width, trace_value(t, type, frame->fp[top_slots[width - 1]]), width);
    }
}
