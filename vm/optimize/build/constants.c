/* Loads whose values can never change: static finals, and the trusted fields of constant objects. */
#include "loader/construct/lookup.h"
#include "loader/parse/resolved.h"
#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/object.h"
#include "vm/code/patch.h"
#include "vm/code/upcalls.h"
#include "vm/optimize/build/builder.h"

#define FIRST_VERSION_WITH_STRICT_FINALS 53

const Field *field_at_site(const Builder *b)
{
    const Code *code = b->path->frame->code;
    const Class *holder = method_version(code->method);
    PoolMember member = pool_member(holder, site_pool_index(code, &code->sites[b->site]));
    const Class *class = resolve_class_if_done(holder, member.owner);
    return class ? lookup_field(class, member.name, member.descriptor) : NULL;
}

static void note_late_writes(const Class *class, const Method *method)
{
    MethodBody body = method_body(method);
    for (uint32_t bci = 0; bci < body.length; bci += bytecode_length(body.bytecode, bci, body.length)) {
        if (body.bytecode[bci] != BC_PUTSTATIC)
            continue;
        PoolMember member = pool_member(method_version(method), read_u16(body.bytecode + bci + 1));
        Field *field = class_declared_field(class, member.name, member.descriptor);
        if (field)
            __atomic_fetch_or(&field->flags, FIELD_WRITTEN_LATE, __ATOMIC_RELAXED);
    }
}

/* Before version 53, any method of a class may write its static finals. */
static bool is_written_late(const Field *field)
{
    const Class *class = field->holder;
    if (class_newest(class)->major_version >= FIRST_VERSION_WITH_STRICT_FINALS ||
        class->flags & CLASS_TRUSTED)
        return false;
    /* Pairs with the release below, which follows the marks of late writes. */
    if (!(__atomic_load_n(&field->flags, __ATOMIC_ACQUIRE) & FIELD_WRITES_KNOWN)) {
        for (const Method *method = class->methods; method < class->methods + class->method_count; method++)
            if (method->code_attribute && method->name != SYMBOL("<clinit>"))
                note_late_writes(class, method);
        for (Field *each = class->fields; each < class->fields + class->field_count; each++)
            __atomic_fetch_or(&each->flags, FIELD_WRITES_KNOWN, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&field->flags, __ATOMIC_RELAXED) & FIELD_WRITTEN_LATE;
}

static bool never_changes(const Field *field)
{
    if (!(field->access & ACC_FINAL) || library_rewrites_finals(field->holder))
        return false;
    if (field->access & ACC_STATIC)
        return class_is_initialized(field->holder) && !is_written_late(field);
    return (field_is_trusted_final(field) &&
            (field->holder->flags & CLASS_TRUSTED ||
             field->holder->major_version >= FIRST_VERSION_WITH_STRICT_FINALS)) ||
           library_trusts_finals(field->holder);
}

static Node *constant_at(Builder *b, Ref object, size_t offset, BasicType type, RefSlot *slot)
{
    Value value = object_get(object, offset, type);
    if (type == TYPE_REF)
        return node_constant_ref(b->graph, value.ref, slot);
    return node_private_constant(b->graph, type_size_shift(type) == 3 ? value.j : value.i);
}

Node *fold_field(Builder *b, const Node *object, uint32_t offset)
{
    return constant_at(b, *object->object, offset, TYPE_REF, NULL);
}

static Node *fold_element(Builder *b, const Node *load)
{
    const Node *array = load->inputs[0], *index = load->inputs[1];
    if (!array->stable || !node_is_number(index) ||
        (uint64_t)node_number(index) >= (uint64_t)array_length(*array->object))
        return NULL;
    BasicType type = class_basic_type(array->type.class->component);
    Node *value =
        constant_at(b, *array->object,
                    ARRAY_DATA_OFFSET + ((size_t)node_number(index) << type_size_shift(type)), type, NULL);
    value->stable |= value->object && array->type.class->dimensions > 1;
    return node_is(value, 0) ? NULL : value;
}

Node *fold_load(Builder *b, Node *load)
{
    if (node_family(load) == FAMILY_array_load)
        return fold_element(b, load);
    const Field *field = load->field;
    if (!field)
        return NULL;
    declare_type(load, field->holder, field->descriptor->text);
    bool is_static = field->access & ACC_STATIC, fixed = never_changes(field);
    if (!(fixed || field->flags & FIELD_STABLE))
        return NULL;
    /* A guard that can never pass may stand between a constant and the field of another class. */
    if (!is_static &&
        !(load->inputs[0]->object && class_is_subtype(load->inputs[0]->type.class, field->holder)))
        return NULL;
    Ref holder = is_static ? field->holder->mirror : *load->inputs[0]->object;
    Node *value = constant_at(b, holder, field->offset, field->type,
                              is_static && fixed ? object_at(holder, field->offset) : NULL);
    value->stable |= value->object && field->flags & FIELD_STABLE && field->descriptor->text[0] == '[';
    return fixed || !node_is(value, 0) ? value : NULL;
}
