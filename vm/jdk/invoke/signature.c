#include "vm/jdk/invoke/signature.h"

#include <string.h>

#include "loader/load/by_name.h"
#include "loader/load/class_access.h"
#include "runtime/objects/exception.h"

Class *signature_resolve_type(Thread *t, Class *caller, const char *descriptor)
{
    Class *type = loader_load_type(t, caller->loader, descriptor);
    return type && access_check_named_package(t, caller, type) && access_check_class(t, caller, type) ? type
                                                                                                      : NULL;
}

bool signature_resolve(Thread *t, Class *caller, const Symbol *descriptor, LoadedSignature *signature)
{
    const char *next = descriptor->text + 1;
    for (signature->count = 0; *next != ')'; next = descriptor_skip(next)) {
        if (signature->count == MAX_ARGUMENTS)
            return throw_new(t, "java/lang/LinkageError", "Too many parameters in %s", descriptor->text);
        Class *parameter = signature_resolve_type(t, caller, next);
        if (!parameter)
            return false;
        signature->parameters[signature->count++] = parameter;
    }
    signature->result = signature_resolve_type(t, caller, next + 1);
    return signature->result != NULL;
}

void signature_append_type(Buffer *descriptor, const Class *type)
{
    if (type->primitive) {
        buffer_append(descriptor, &type->primitive, 1);
    } else if (class_is_array(type)) {
        buffer_append(descriptor, type->name->text, type->name->length);
    } else {
        buffer_append(descriptor, "L", 1);
        buffer_append(descriptor, type->name->text, type->name->length);
        buffer_append(descriptor, ";", 1);
    }
}

static const Wrapper wrappers[] = {
    {TYPE_INT, "java/lang/Integer", "(I)Ljava/lang/Integer;", "intValue", "()I"},
    {TYPE_LONG, "java/lang/Long", "(J)Ljava/lang/Long;", "longValue", "()J"},
    {TYPE_BOOLEAN, "java/lang/Boolean", "(Z)Ljava/lang/Boolean;", "booleanValue", "()Z"},
    {TYPE_DOUBLE, "java/lang/Double", "(D)Ljava/lang/Double;", "doubleValue", "()D"},
    {TYPE_CHAR, "java/lang/Character", "(C)Ljava/lang/Character;", "charValue", "()C"},
    {TYPE_FLOAT, "java/lang/Float", "(F)Ljava/lang/Float;", "floatValue", "()F"},
    {TYPE_BYTE, "java/lang/Byte", "(B)Ljava/lang/Byte;", "byteValue", "()B"},
    {TYPE_SHORT, "java/lang/Short", "(S)Ljava/lang/Short;", "shortValue", "()S"},
    {TYPE_VOID, "java/lang/Void"},
};

const Wrapper *wrapper_of_type(BasicType type)
{
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (wrappers[i].type == type)
            return &wrappers[i];
    fatal("type '%c' has no wrapper class", type);
}

const Wrapper *wrapper_of_class(const Class *class)
{
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (strcmp(wrappers[i].class_name, class->name->text) == 0)
            return &wrappers[i];
    return NULL;
}
