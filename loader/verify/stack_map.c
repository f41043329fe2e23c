/* Reads a method's StackMapTable (JVMS 4.7.4). */
#include "loader/verify/type_checker.h"

enum {
    FRAME_SAME_LOCALS_1 = 64,
    FRAME_RESERVED = 128,
    FRAME_SAME_LOCALS_1_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, /* Below it are the chops, and above it the appends. */
    FRAME_FULL = 255,
};

enum {
    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED,
};

typedef struct {
    TypeChecker *v;
    const uint8_t *at, *end;
    StackMapFrame frame; /* Each frame is read as a change to the one before. */
} StackMapReader;

static bool fail(const StackMapReader *reader, const char *cause)
{
    return refuse_format(reader->v, "StackMapTable format error: %s", cause);
}

static bool fail_unreadable(const StackMapReader *reader, const char *cause)
{
    fail(reader, cause);
    reader->v->refusal->unreadable = true;
    return false;
}

static inline bool read_number(StackMapReader *reader, ptrdiff_t bytes, uint32_t *number)
{
    if (unlikely(reader->end - reader->at < bytes))
        return fail_unreadable(reader, "access beyond the end of attribute");
    *number = bytes == 1 ? *reader->at : read_u16(reader->at);
    reader->at += bytes;
    return true;
}

static bool starts_instruction(const TypeChecker *v, uint32_t bci)
{
    return bci < v->body.length && v->positions.items[bci].length;
}

static bool read_item(StackMapReader *reader, VerifyType *type)
{
    static const VerifyType plain_items[ITEM_OBJECT] = {
        VT_TOP, VT_INT, VT_FLOAT, VT_DOUBLE, VT_LONG, VT_NULL, VT_UNINITIALIZED_THIS};
    TypeChecker *v = reader->v;
    uint32_t tag = 0;
    uint32_t operand = 0;
    if (!read_number(reader, 1, &tag))
        return false;
    if (tag > ITEM_UNINITIALIZED)
        return fail_unreadable(reader, "bad verification type");
    if (tag < ITEM_OBJECT) {
        *type = plain_items[tag];
        return true;
    }
    if (!read_number(reader, 2, &operand))
        return false;
    if (tag == ITEM_UNINITIALIZED) {
        *type = VT_UNINITIALIZED + operand;
        return (starts_instruction(v, operand) && v->body.bytecode[operand] == BC_NEW) ||
               fail(reader, "bad offset for Uninitialized");
    }
    if (pool_tag_in(v->pool, operand) != POOL_CLASS)
        return fail_unreadable(reader, "bad class index");
    *type = type_of_class(v, operand);
    return true;
}

static void append_local(StackMapReader *reader, VerifyType type)
{
    TypeChecker *v = reader->v;
    LocalList before = v->lists.items[reader->frame.locals];
    VECTOR_PUSH(&v->lists, (LocalList){type, reader->frame.locals, before.length + 1,
                                       before.has_uninitialized_this || type == VT_UNINITIALIZED_THIS});
    reader->frame.locals = v->lists.count - 1;
}

static bool read_locals(StackMapReader *reader, uint32_t count)
{
    for (VerifyType type = VT_TOP; count > 0; count--) {
        if (!read_item(reader, &type))
            return false;
        append_local(reader, type);
        if (vt_is_wide(type))
            append_local(reader, VT_HALF);
    }
    return reader->v->lists.items[reader->frame.locals].length <= reader->v->body.max_locals ||
           fail(reader, "more locals than max_locals");
}

static bool chop_locals(StackMapReader *reader, uint32_t count)
{
    const LocalList *lists = reader->v->lists.items;
    uint32_t list = reader->frame.locals;
    for (; count > 0; count--) {
        if (list == 0)
            return fail(reader, "bad chop");
        if (lists[list].type == VT_HALF)
            list = lists[list].previous;
        list = lists[list].previous;
    }
    reader->frame.locals = list;
    return true;
}

static bool read_stack(StackMapReader *reader, uint32_t count)
{
    TypeChecker *v = reader->v;
    for (VerifyType type = VT_TOP; count > 0; count--) {
        if (!read_item(reader, &type))
            return false;
        VECTOR_PUSH(&v->frame_stacks, type);
        if (vt_is_wide(type))
            VECTOR_PUSH(&v->frame_stacks, VT_HALF);
    }
    reader->frame.depth = v->frame_stacks.count - reader->frame.stack_start;
    return reader->frame.depth <= v->body.max_stack || fail(reader, "a deeper stack than max_stack");
}

static bool read_frame(StackMapReader *reader, uint32_t *offset_delta)
{
    reader->frame.stack_start = reader->v->frame_stacks.count;
    reader->frame.depth = 0;
    uint32_t kind = 0;
    if (!read_number(reader, 1, &kind))
        return false;
    if (kind < FRAME_RESERVED) {
        *offset_delta = kind % FRAME_SAME_LOCALS_1;
        return kind < FRAME_SAME_LOCALS_1 || read_stack(reader, 1);
    }
    if (kind < FRAME_SAME_LOCALS_1_EXTENDED)
        return fail_unreadable(reader, "reserved frame type");
    if (!read_number(reader, 2, offset_delta))
        return false;
    if (kind == FRAME_SAME_LOCALS_1_EXTENDED)
        return read_stack(reader, 1);
    if (kind < FRAME_SAME_EXTENDED)
        return chop_locals(reader, FRAME_SAME_EXTENDED - kind);
    if (kind < FRAME_FULL)
        return read_locals(reader, kind - FRAME_SAME_EXTENDED);
    reader->frame.locals = 0;
    uint32_t count = 0;
    return read_number(reader, 2, &count) && read_locals(reader, count) && read_number(reader, 2, &count) &&
           read_stack(reader, count);
}

static bool read_frames(StackMapReader *reader)
{
    TypeChecker *v = reader->v;
    uint32_t count = 0;
    if (!read_number(reader, 2, &count))
        return false;
    for (uint32_t next = 0, offset_delta = 0; count > 0; count--) {
        if (!read_frame(reader, &offset_delta))
            return false;
        uint32_t bci = next + offset_delta;
        if (!starts_instruction(v, bci))
            return refuse(v, "StackMapTable error: bad offset %u", bci);
        VECTOR_PUSH(&v->frames, reader->frame);
        v->positions.items[bci].frame = (uint16_t)v->frames.count;
        next = bci + 1;
    }
    return reader->at == reader->end || fail_unreadable(reader, "wrong attribute size");
}

bool stack_map_read(TypeChecker *v, const MethodTypes *signature, Span table)
{
    v->lists.count = v->frames.count = v->frame_stacks.count = 0;
    v->expanded_list = v->matched_list = NO_LIST;
    VECTOR_PUSH(&v->lists, (LocalList){0});
    StackMapReader reader = {.v = v};
    if (!(v->method->access & ACC_STATIC)) {
        bool constructing = v->method->name == SYMBOL("<init>") && v->class->super;
        append_local(&reader, constructing ? VT_UNINITIALIZED_THIS : v->this_type);
    }
    for (uint32_t i = 0; i < signature->slot_count; i++)
        append_local(&reader, signature->slots[i]);
    v->return_type = signature->result;
    flow_adopt(v, &reader.frame);
    if (table.length == 0)
        return true;
    reader.at = table.bytes;
    reader.end = table.bytes + table.length;
    return read_frames(&reader);
}
