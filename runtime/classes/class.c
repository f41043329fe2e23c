/* Questions about a class that its record and its class file answer. */
#include "runtime/classes/class.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/util.h"
#include "runtime/classes/pool.h"

uint32_t redefinition_count;

Field *class_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    for (uint32_t i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if (field->name == name && (!descriptor || field->descriptor == descriptor))
            return field;
    }
    return NULL;
}

uint32_t class_method_index_size(uint16_t method_count)
{
    uint32_t size = 1;
    while (size < 2U * method_count)
        size *= 2;
    return size;
}

/* Hashes the addresses, so that a lookup touches neither symbol. */
static uint32_t method_hash(const Symbol *name, const Symbol *descriptor)
{
    return (uint32_t)(((uintptr_t)name * 31 + (uintptr_t)descriptor) * 0x9e3779b97f4a7c15U >> 40);
}

void class_index_methods(Class *class)
{
    uint32_t mask = class->method_index_size - 1;
    for (uint32_t i = 0; i < class->method_count; i++) {
        uint32_t at = method_hash(class->methods[i].name, class->methods[i].descriptor);
        while (class->method_index[at & mask])
            at++;
        class->method_index[at & mask] = (uint16_t)(i + 1);
    }
}

static Method *first_method_named(const Class *class, const Symbol *name)
{
    for (uint32_t i = 0; i < class->method_count; i++)
        if (class->methods[i].name == name)
            return &class->methods[i];
    return NULL;
}

Method *class_declared_method(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    if (!descriptor || class->method_count == 0)
        return first_method_named(class, name);
    uint32_t mask = class->method_index_size - 1;
    for (uint32_t at = method_hash(name, descriptor); class->method_index[at & mask]; at++) {
        Method *method = &class->methods[class->method_index[at & mask] - 1];
        if (method->name == name && method->descriptor == descriptor)
            return method;
    }
    return NULL;
}

bool attribute_exists_in(const char *name, unsigned major_version)
{
    static const struct {
        const char *name;
        unsigned first_version;
    } newest_first[] = {
        {"PermittedSubclasses", VERSION_JAVA_17},
        {"Record", VERSION_JAVA_16},
        {"NestHost", VERSION_JAVA_11},
        {"NestMembers", VERSION_JAVA_11},
        {"BootstrapMethods", VERSION_JAVA_7},
        {"StackMapTable", VERSION_JAVA_6},
        {"Signature", VERSION_JAVA_5},
        {"EnclosingMethod", VERSION_JAVA_5},
        {"LocalVariableTypeTable", VERSION_JAVA_5},
        {"AnnotationDefault", VERSION_JAVA_5},
        {"RuntimeVisibleAnnotations", VERSION_JAVA_5},
        {"RuntimeInvisibleAnnotations", VERSION_JAVA_5},
        {"RuntimeVisibleParameterAnnotations", VERSION_JAVA_5},
        {"RuntimeInvisibleParameterAnnotations", VERSION_JAVA_5},
        {"RuntimeVisibleTypeAnnotations", VERSION_JAVA_5},
        {"RuntimeInvisibleTypeAnnotations", VERSION_JAVA_5},
    };
    for (size_t i = 0; i < COUNT_OF(newest_first) && newest_first[i].first_version > major_version; i++)
        if (strcmp(newest_first[i].name, name) == 0)
            return false;
    return true;
}

Span class_find_attribute(const Class *class, const uint8_t *attributes, const char *name)
{
    size_t length = strlen(name);
    for (AttributeWalk walk = attribute_walk_begin(attributes); attribute_walk_next(&walk);)
        if (span_equals(pool_text_in(class->pool, walk.name_index), name, length))
            return attribute_exists_in(name, class->major_version) ? walk.body : (Span){0};
    return (Span){0};
}

const Symbol *class_source_file(const Class *class)
{
    Span attribute = class_find_attribute(class, class->attributes, "SourceFile");
    return attribute.bytes ? pool_symbol(class, read_u16(attribute.bytes)) : NULL;
}

void name_to_external(char *name)
{
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '.';
}

const char *class_external_name(const Class *class)
{
    char *_Atomic *cache = (char *_Atomic *)&class->external_name;
    /* Pairs with the exchange below. */
    char *known = atomic_load_explicit(cache, memory_order_acquire);
    if (known)
        return known;
    char *name = xstrdup(class->name->text);
    name_to_external(name);
    if (class_element(class)->flags & CLASS_HIDDEN)
        *strrchr(name, '+') = '/';
    if (atomic_compare_exchange_strong(cache, &known, name))
        return name;
    free(name);
    return known;
}

const char *type_keyword(BasicType type)
{
    static const char *const keywords['Z' + 1] = {
        [TYPE_BOOLEAN] = "boolean", [TYPE_BYTE] = "byte",     [TYPE_CHAR] = "char",
        [TYPE_SHORT] = "short",     [TYPE_INT] = "int",       [TYPE_LONG] = "long",
        [TYPE_FLOAT] = "float",     [TYPE_DOUBLE] = "double", [TYPE_VOID] = "void",
    };
    return keywords[type];
}

void append_external_type(Buffer *out, const char *descriptor)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    if (*element == TYPE_REF) {
        size_t start = out->length;
        buffer_append(out, element + 1, strcspn(element + 1, ";"));
        name_to_external(out->bytes + start);
    } else {
        buffer_printf(out, "%s", type_keyword((BasicType)*element));
    }
    for (size_t i = 0; i < dimensions; i++)
        buffer_printf(out, "[]");
}

char *method_external_name_of(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    const char *parameters = descriptor->text + 1;
    const char *end = parameters;
    while (*end != ')')
        end = descriptor_skip(end);

    Buffer out = {0};
    append_external_type(&out, end + 1);
    buffer_printf(&out, " %s%s%s(", class ? class_external_name(class) : "", class ? "." : "", name->text);
    for (const char *p = parameters; p != end; p = descriptor_skip(p)) {
        if (p != parameters)
            buffer_printf(&out, ", ");
        append_external_type(&out, p);
    }
    buffer_printf(&out, ")");
    return out.bytes;
}

char *method_external_name(const Method *method)
{
    return method_external_name_of(method->holder, method->name, method->descriptor);
}

bool field_is_trusted_final(const Field *field)
{
    return (field->access & ACC_FINAL) &&
           ((field->access & ACC_STATIC) || (field->holder->flags & (CLASS_HIDDEN | CLASS_RECORD)));
}

MethodBody method_body(const Method *method)
{
    const uint8_t *code = method->code_attribute;
    MethodBody body = {
        .max_stack = read_u16(code),
        .max_locals = read_u16(code + 2),
        .length = read_u32(code + 4),
        .bytecode = code + 8,
    };
    body.handler_count = read_u16(body.bytecode + body.length);
    body.handlers = body.bytecode + body.length + 2;
    body.attributes = body.handlers + (size_t)body.handler_count * 8;
    return body;
}

/* A method may have several tables, each in any order. */
int32_t method_line_number(const Method *method, uint32_t bci)
{
    if (method->access & ACC_NATIVE)
        return -2;
    if (!method->code_attribute)
        return -1;
    int32_t line = -1;
    uint32_t nearest = 0;
    AttributeWalk walk = attribute_walk_begin(method_body(method).attributes);
    while (attribute_walk_next(&walk)) {
        if (!SPAN_IS(pool_text(method_version(method), walk.name_index), "LineNumberTable"))
            continue;
        for (uint32_t at = 2; at < walk.body.length; at += 4) {
            uint32_t start = read_u16(walk.body.bytes + at);
            if (start > bci || start < nearest)
                continue;
            nearest = start;
            line = read_u16(walk.body.bytes + at + 2);
            if (start == bci)
                return line;
        }
    }
    return line;
}
