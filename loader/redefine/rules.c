#include "loader/redefine/rules.h"

#include "loader/parse/class_file.h"
#include "loader/registry/loaders.h"

bool class_is_modifiable(const Class *class)
{
    bool is_continuation =
        class->loader == loader_boot() && class->name == SYMBOL("jdk/internal/vm/Continuation");
    return class->pool && !(class->flags & CLASS_HIDDEN) && !is_continuation;
}

static bool entry_names(const ClassFile *file, uint32_t index, const Class *class)
{
    if (!index || !class)
        return !index && !class;
    return span_equals(class_file_class_name(file, index), class->name->text, class->name->length);
}

RedefineStatus rules_check_names(const Class *class, const ClassFile *file)
{
    if (!entry_names(file, file->this_index, class))
        return REDEFINE_WRONG_NAME;
    bool same =
        entry_names(file, file->super_index, class->super) && file->interface_count == class->interface_count;
    for (size_t i = 0; same && i < class->interface_count; i++)
        same = entry_names(file, read_u16(file->interfaces + 2 * i), class->interfaces[i]);
    return same ? REDEFINE_OK : REDEFINE_CHANGES_SUPERTYPES;
}

static Span attribute_of(const Class *class, const char *name)
{
    return class_find_attribute(class, class->attributes, name);
}

static bool names_are_among(const Class *class, Span list, const Class *other, Span other_list,
                            uint32_t start)
{
    for (uint32_t at = start; at < list.length; at += 2) {
        const Symbol *name = pool_class_name(class, read_u16(list.bytes + at));
        uint32_t other_at = start;
        while (other_at < other_list.length &&
               pool_class_name(other, read_u16(other_list.bytes + other_at)) != name)
            other_at += 2;
        if (other_at >= other_list.length)
            return false;
    }
    return true;
}

/* For an attribute that has Class entries from byte `start` on. Their order means nothing. */
static bool same_classes(const Class *class, const Class *version, const char *attribute, uint32_t start)
{
    Span first = attribute_of(class, attribute), second = attribute_of(version, attribute);
    return (first.length == second.length || (first.length <= start && second.length <= start)) &&
           names_are_among(class, first, version, second, start) &&
           names_are_among(version, second, class, first, start);
}

static const uint8_t *skip_component(const uint8_t *info)
{
    AttributeWalk walk = attribute_walk_begin(info + 4);
    while (attribute_walk_next(&walk))
        continue;
    return walk.next;
}

/* Of a record component; null if it has none. */
static const Symbol *generic_type(const Class *class, const uint8_t *info)
{
    Span signature = class_find_attribute(class, info + 4, "Signature");
    return signature.bytes ? pool_symbol(class, read_u16(signature.bytes)) : NULL;
}

static bool same_components(const Class *class, const Class *version)
{
    const uint8_t *first = attribute_of(class, "Record").bytes,
                  *second = attribute_of(version, "Record").bytes;
    if (!first || !second || read_u16(first) != read_u16(second))
        return !first && !second;
    uint32_t count = read_u16(first);
    for (first += 2, second += 2; count > 0; count--) {
        if (pool_symbol(class, read_u16(first)) != pool_symbol(version, read_u16(second)) ||
            pool_symbol(class, read_u16(first + 2)) != pool_symbol(version, read_u16(second + 2)) ||
            generic_type(class, first) != generic_type(version, second))
            return false;
        first = skip_component(first);
        second = skip_component(second);
    }
    return true;
}

static bool same_fields(const Class *class, const Class *version)
{
    bool same = class->field_count == version->field_count;
    for (uint32_t i = 0; same && i < class->field_count; i++) {
        const Field *first = &class->fields[i], *second = &version->fields[i];
        same = first->name == second->name && first->descriptor == second->descriptor &&
               first->access == second->access;
    }
    return same;
}

/* A method may become native, or cease to be. */
static RedefineStatus check_methods(const Class *class, const Class *version)
{
    for (const Method *method = version->methods; method < version->methods + version->method_count;
         method++) {
        const Method *present = class_declared_method(class, method->name, method->descriptor);
        /* The second test finds a duplicate, which the parser lets pass in a file that it trusts. */
        if (!present || class_declared_method(version, method->name, method->descriptor) != method)
            return REDEFINE_ADDS_METHOD;
        if ((present->access ^ method->access) & ~ACC_NATIVE)
            return REDEFINE_CHANGES_METHOD_MODIFIERS;
    }
    return version->method_count == class->method_count ? REDEFINE_OK : REDEFINE_DELETES_METHOD;
}

RedefineStatus rules_check_members(const Class *class, const Class *version)
{
    if (!same_classes(class, version, "NestHost", 0) || !same_classes(class, version, "NestMembers", 2) ||
        !same_components(class, version) || !same_classes(class, version, "PermittedSubclasses", 2))
        return REDEFINE_CHANGES_ATTRIBUTE;
    if (class->access != version->access)
        return REDEFINE_CHANGES_MODIFIERS;
    return same_fields(class, version) ? check_methods(class, version) : REDEFINE_CHANGES_FIELDS;
}
