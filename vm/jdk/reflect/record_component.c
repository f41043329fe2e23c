/* java.lang.reflect.RecordComponent, from the Record attribute. */
#include "runtime/classes/pool.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/reflect/member.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define COMPONENT "java/lang/reflect/RecordComponent"

/* Null if the class file leaves it out. */
static Ref component_accessor(Thread *t, const Class *record, const Symbol *name, const Symbol *type)
{
    AUTO_FREE char *descriptor = xasprintf("()%s", type->text);
    const Symbol *known = symbol_find(descriptor, strlen(descriptor));
    Method *accessor = known ? class_declared_method(class_original(record), name, known) : NULL;
    return accessor ? reflect_new_executable(t, accessor) : REF_NULL;
}

/* `info` is a record_component_info (JVMS 4.7.30). */
static Ref component_new(Thread *t, const Class *record, const uint8_t *info)
{
    HANDLE_SCOPE(t);
    const Symbol *name = pool_symbol(record, read_u16(info));
    const Symbol *type = pool_symbol(record, read_u16(info + 2));
    const uint8_t *attributes = info + 4;
    Handle object = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, COMPONENT)));
    bool filled = *object && reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "clazz"), record->mirror) &&
                  reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "name"), reflect_intern(t, name)) &&
                  reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "type"),
                                reflect_member_type(t, record, type->text)) &&
                  reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "accessor"),
                                component_accessor(t, record, name, type)) &&
                  reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "signature"),
                                reflect_signature(t, record, attributes)) &&
                  reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "annotations"),
                                reflect_annotations(t, record, attributes)) &&
                  reflect_store(t, object, KNOWN_OFFSET(COMPONENT, "typeAnnotations"),
                                reflect_type_annotations(t, record, attributes));
    return filled ? *object : REF_NULL;
}

static const uint8_t *component_skip(const uint8_t *info)
{
    const uint8_t *next = info + 6;
    for (uint16_t remaining = read_u16(info + 4); remaining > 0; remaining--)
        next += 6 + (size_t)read_u32(next + 2);
    return next;
}

BUILTIN(get_record_components)
{
    const Class *record = reflect_newest(t, mirror_class(args[0].ref));
    if (!(record->flags & CLASS_RECORD))
        return reflect_return(t, result, REF_NULL);
    const uint8_t *table = class_find_attribute(record, record->attributes, "Record").bytes;
    uint16_t count = read_u16(table);
    Handle array = handle_new(t, reflect_new_array(t, KNOWN_CLASS(t, "[L" COMPONENT ";"), count));
    if (!*array)
        return false;
    const uint8_t *info = table + 2;
    for (int32_t i = 0; i < count; i++, info = component_skip(info))
        if (!reflect_store_element(t, array, i, component_new(t, record, info)))
            return false;
    return reflect_return(t, result, *array);
}

const BuiltinEntry record_component_builtins[] = {
    {"java/lang/Class", "getRecordComponents0", NULL, get_record_components},
    {NULL},
};
