#include "runtime/objects/known.h"

#include "runtime/base/util.h"

uint32_t known_field_offset(const char *class_name, const char *field_name)
{
    const Class *class = loader_find_boot_class(symbol_from(class_name));
    if (!class)
        fatal("%s.%s is needed before its class is loaded", class_name, field_name);
    const Field *field = class_declared_field(class, symbol_from(field_name), NULL);
    if (!field)
        fatal("this JDK has no field %s.%s", class_name, field_name);
    return field->offset;
}

Method *known_method(Thread *t, const char *class_name, const char *name, const char *descriptor)
{
    const Class *class = loader_load_boot_class(t, symbol_from(class_name));
    if (!class)
        return NULL;
    Method *method = class_declared_method(class, symbol_from(name), symbol_from(descriptor));
    if (!method)
        fatal("this JDK has no method %s.%s%s", class_name, name, descriptor);
    return method;
}
