#include "vm/jdk/reflect/reflection.h"

#include <string.h>

#include "loader/load/by_name.h"
#include "loader/load/class_access.h"
#include "loader/redefine/annotation_pool.h"
#include "loader/redefine/versions.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"

Ref reflect_new_object(Thread *t, Class *class)
{
    return class ? object_new(t, class) : REF_NULL;
}

Ref reflect_new_array(Thread *t, Class *array_class, uint32_t length)
{
    return array_class ? array_new(t, array_class, (int32_t)length) : REF_NULL;
}

Ref reflect_new_class_array(Thread *t, uint32_t length)
{
    return reflect_new_array(t, KNOWN_CLASS(t, "[Ljava/lang/Class;"), length);
}

Ref reflect_mirrors(Thread *t, Class *const *classes, uint32_t count)
{
    Ref array = reflect_new_class_array(t, count);
    for (uint32_t i = 0; array && i < count; i++)
        array_set_ref(t, array, (int32_t)i, classes[i]->mirror);
    return array;
}

Ref reflect_member_type(Thread *t, const Class *holder, const char *descriptor)
{
    const Class *type = loader_load_type(t, holder->loader, descriptor);
    return type && access_check_named_package(t, holder, type) ? type->mirror : REF_NULL;
}

Ref reflect_intern(Thread *t, const Symbol *symbol)
{
    return symbol ? string_intern_utf8(t, symbol->text, symbol->length) : REF_NULL;
}

Ref reflect_pool_string(Thread *t, const Class *class, uint32_t index)
{
    Span text = pool_text(class, index);
    return string_from_utf8_length(t, (const char *)text.bytes, text.length);
}

Ref reflect_class_name(Thread *t, const Class *class)
{
    uint32_t offset = KNOWN_OFFSET("java/lang/Class", "name");
    Ref name = object_get_ref(class->mirror, offset);
    if (name)
        return name;
    const char *text = class_external_name(class);
    name = string_intern_utf8(t, text, strlen(text));
    if (name)
        object_set_ref(t, class->mirror, offset, name);
    return name;
}

Ref reflect_attribute_bytes(Thread *t, const Class *class, const uint8_t *attributes, const char *name)
{
    Span body = class_find_attribute(class, attributes, name);
    Ref array = body.bytes ? array_from_bytes(t, body.bytes, (int32_t)body.length) : REF_NULL;
    if (array && class->flags & CLASS_VERSION)
        annotation_pool_translate(class, name, array_data(array), body.length);
    return array;
}

Class *reflect_newest(Thread *t, const Class *class)
{
    return version_hold(t, class_newest(class));
}

/* Generics and annotations came with this class-file version. Earlier files' attributes of those names mean
 * nothing, and the parser has not checked them. */
#define GENERICS_VERSION 49

Ref reflect_signature(Thread *t, const Class *class, const uint8_t *attributes)
{
    Span body = class_find_attribute(class, attributes, "Signature");
    if (!body.bytes || class->major_version < GENERICS_VERSION)
        return REF_NULL;
    return reflect_pool_string(t, class, read_u16(body.bytes));
}

Ref reflect_annotations(Thread *t, const Class *class, const uint8_t *attributes)
{
    if (class->major_version < GENERICS_VERSION)
        return REF_NULL;
    return reflect_attribute_bytes(t, class, attributes, "RuntimeVisibleAnnotations");
}

Ref reflect_type_annotations(Thread *t, const Class *class, const uint8_t *attributes)
{
    if (class->major_version < GENERICS_VERSION)
        return REF_NULL;
    return reflect_attribute_bytes(t, class, attributes, "RuntimeVisibleTypeAnnotations");
}

bool reflect_check_pool_entry(Thread *t, const Class *class, int32_t index, uint32_t tags)
{
    if ((uint32_t)index >= class->pool->count)
        return throw_new(t, ILLEGAL_ARGUMENT, "Constant pool index out of bounds");
    if (!(tags & 1U << pool_tag(class, (uint32_t)index)))
        return throw_new(t, ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
    return true;
}

bool reflect_throw_type_mismatch(Thread *t)
{
    return throw_new(t, ILLEGAL_ARGUMENT, "argument type mismatch");
}

/* A numeric type widens to those of higher rank, char aside. 0 for the other types. */
static unsigned numeric_rank(BasicType type)
{
    switch (type) {
    case TYPE_BYTE:
        return 1;
    case TYPE_SHORT:
    case TYPE_CHAR:
        return 2;
    case TYPE_INT:
        return 3;
    case TYPE_LONG:
        return 4;
    case TYPE_FLOAT:
        return 5;
    case TYPE_DOUBLE:
        return 6;
    default:
        return 0;
    }
}

bool reflect_widen(Thread *t, Value *value, BasicType from, BasicType to)
{
    if (likely(from == to))
        return true;
    if (to == TYPE_CHAR || numeric_rank(from) == 0 || numeric_rank(from) >= numeric_rank(to))
        return reflect_throw_type_mismatch(t);
    Value narrow = *value;
    int64_t integer = from == TYPE_LONG ? narrow.j : narrow.i;
    if (to == TYPE_LONG)
        value->j = integer;
    else if (to == TYPE_FLOAT)
        value->f = (float)integer;
    else if (to == TYPE_DOUBLE)
        value->d = from == TYPE_FLOAT ? (double)narrow.f : (double)integer;
    return true;
}
