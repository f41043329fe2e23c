/* Verification types and their subtyping (JVMS 4.10.1.2). A class is known by its name, which is numbered
 * once for each pool entry that holds it. It is interned and loaded only when two different names meet. */
#include <stdlib.h>

#include "loader/load/by_name.h"
#include "loader/parse/resolved.h"
#include "loader/verify/type_checker.h"

#define MIN_EXPECTED_NAMES 32
#define MAX_NAMES (VT_DIMENSION - VT_OBJECT)

/* The text outlives the verifier. */
static VerifyType type_named(TypeChecker *v, const void *text, size_t length)
{
    uint32_t hash = hash_bytes(text, length);
    for (HashProbe probe = hash_index_probe(&v->name_index, hash); hash_probe_next(&probe);)
        if (span_equals(v->names.items[probe.position].text, text, length))
            return VT_OBJECT + probe.position;
    if (unlikely(v->names.count == MAX_NAMES)) {
        v->too_many_names = true;
        return VT_OBJECT;
    }
    uint32_t position = v->names.count;
    hash_index_add(&v->name_index, hash, position);
    VECTOR_PUSH(&v->names, (ClassName){.text = {text, (uint32_t)length}});
    return VT_OBJECT + position;
}

static VerifyType type_of_loaded(TypeChecker *v, const Class *class)
{
    return type_named(v, class->name->text, class->name->length);
}

void types_begin(TypeChecker *v)
{
    /* In the order of VT_OBJECT and those that follow it. */
    static const char *const first_names[] = {
        "java/lang/Object", "java/lang/Throwable",           "java/lang/String",
        "java/lang/Class",  "java/lang/invoke/MethodHandle", "java/lang/invoke/MethodType",
    };
    v->pool_facts = xcalloc(v->pool->count, sizeof(*v->pool_facts));
    VECTOR_PUSH(&v->signatures, 0);
    uint32_t expected_names =
        v->pool->count / 8 < MIN_EXPECTED_NAMES ? MIN_EXPECTED_NAMES : v->pool->count / 8;
    hash_index_reserve(&v->name_index, expected_names);
    VECTOR_RESERVE(&v->names, v->name_index.capacity / 2);
    for (size_t i = 0; i < COUNT_OF(first_names); i++)
        type_named(v, first_names[i], strlen(first_names[i]));

    v->this_type = type_of_loaded(v, v->class);
    type_name(v, v->this_type)->class = class_original(v->class);
    for (const Class *super = v->class->super; super; super = super->super) {
        VerifyType type = type_of_loaded(v, super);
        type_name(v, type)->is_superclass = true;
        if (super == v->class->super)
            v->super_type = type;
    }
}

/* Reads the well-formed type at `*at`, and moves past it. */
static VerifyType read_type(TypeChecker *v, const uint8_t **at)
{
    static const uint8_t primitives[] = {
        [TYPE_BOOLEAN] = VT_BOOLEAN, [TYPE_BYTE] = VT_BYTE,     [TYPE_CHAR] = VT_CHAR,
        [TYPE_SHORT] = VT_SHORT,     [TYPE_INT] = VT_INT,       [TYPE_LONG] = VT_LONG,
        [TYPE_FLOAT] = VT_FLOAT,     [TYPE_DOUBLE] = VT_DOUBLE, [TYPE_VOID] = VT_TOP,
    };
    const uint8_t *p = *at;
    VerifyType dimensions = 0;
    for (; *p == '['; p++)
        dimensions += VT_DIMENSION;
    if (*p != TYPE_REF) {
        *at = p + 1;
        VerifyType element = primitives[*p];
        return dimensions == 0 && element >= VT_BOOLEAN ? VT_INT : dimensions + element;
    }
    const uint8_t *end = rawmemchr(p, ';');
    *at = end + 1;
    return dimensions + type_named(v, p + 1, (size_t)(end - p - 1));
}

VerifyType type_of_class_slow(TypeChecker *v, uint32_t index)
{
    Span name = pool_text_in(v->pool, read_u16(pool_entry_in(v->pool, index)));
    /* No name means a hidden class: only its this_class entry does. */
    if (resolve_class_if_done(v->class, index) == v->class)
        v->pool_facts[index] = v->this_type;
    else if (name.bytes[0] == '[')
        v->pool_facts[index] = read_type(v, &name.bytes);
    else
        v->pool_facts[index] = type_named(v, name.bytes, name.length);
    return v->pool_facts[index];
}

VerifyType type_of_field_descriptor(TypeChecker *v, uint32_t index)
{
    if (!v->pool_facts[index]) {
        const uint8_t *text = pool_text_in(v->pool, index).bytes;
        v->pool_facts[index] = read_type(v, &text);
    }
    return v->pool_facts[index];
}

static uint32_t add_signature(TypeChecker *v, Span descriptor)
{
    uint32_t start = v->signatures.count;
    /* A character makes at most two slots, and the parentheses pay for the header. */
    VECTOR_RESERVE(&v->signatures, start + 2 * descriptor.length);
    MethodTypes *signature = (MethodTypes *)&v->signatures.items[start];
    uint32_t count = 0;
    const uint8_t *p = descriptor.bytes + 1;
    while (*p != ')') {
        VerifyType type = read_type(v, &p);
        signature->slots[count++] = type;
        if (vt_is_wide(type))
            signature->slots[count++] = VT_HALF;
    }
    p++;
    signature->result = read_type(v, &p);
    signature->slot_count = count;
    v->signatures.count += sizeof(MethodTypes) / sizeof(uint32_t) + count;
    return start;
}

const MethodTypes *signature_of(TypeChecker *v, uint32_t index)
{
    if (!v->pool_facts[index])
        v->pool_facts[index] = add_signature(v, pool_text_in(v->pool, index));
    return (const MethodTypes *)&v->signatures.items[v->pool_facts[index]];
}

bool type_is_direct_interface(const TypeChecker *v, VerifyType type)
{
    for (uint32_t i = 0; !vt_is_array(type) && i < v->class->interface_count; i++) {
        const Symbol *name = v->class->interfaces[i]->name;
        if (span_equals(type_name(v, type)->text, name->text, name->length))
            return true;
    }
    return false;
}

Class *type_load(TypeChecker *v, VerifyType type)
{
    ClassName *name = type_name(v, type);
    if (!name->class) {
        AUTO_RELEASE const Symbol *symbol =
            symbol_hold_text((const char *)name->text.bytes, name->text.length);
        name->class = loader_load(v->t, v->class->loader, symbol);
    }
    return name->class;
}

static bool is_interface_of_arrays(const Class *interface)
{
    return interface->name == SYMBOL("java/lang/Cloneable") ||
           interface->name == SYMBOL("java/io/Serializable");
}

bool is_assignable_slow(TypeChecker *v, VerifyType from, VerifyType to)
{
    if (from < VT_NULL || to <= VT_NULL)
        return false;
    if (from == VT_NULL)
        return true;
    if (vt_dimensions(from) < vt_dimensions(to))
        return false;
    from -= vt_dimensions(to) * VT_DIMENSION;
    to %= VT_DIMENSION;
    if (from < VT_OBJECT || to < VT_OBJECT)
        return false;
    if (to == VT_OBJECT)
        return true;

    const Class *target = type_load(v, to);
    if (!target)
        return false;
    /* Any class passes for an interface, and invokeinterface checks for itself. */
    if (class_is_interface(target))
        return !vt_is_array(from) || is_interface_of_arrays(target);
    const Class *source = vt_is_array(from) ? NULL : type_load(v, from);
    return source && class_is_subtype(source, target);
}
