#include "vm/jdk/invoke/linker.h"

#include "runtime/objects/exception.h"
#include "vm/jdk/invoke/call_site.h"
#include "vm/jdk/invoke/shared_methods.h"

Linker library_linker_named(const Symbol *name)
{
    if (name == SYMBOL("invokeBasic"))
        return LINKER_INVOKE_BASIC;
    if (name == SYMBOL("linkToStatic"))
        return LINKER_TO_STATIC;
    if (name == SYMBOL("linkToSpecial"))
        return LINKER_TO_SPECIAL;
    if (name == SYMBOL("linkToVirtual"))
        return LINKER_TO_VIRTUAL;
    if (name == SYMBOL("linkToInterface"))
        return LINKER_TO_INTERFACE;
    return name == SYMBOL("linkToNative") ? LINKER_TO_NATIVE : LINKER_NONE;
}

Method *linker_method(Thread *t, const Method *declared, const Symbol *descriptor)
{
    Method *method = shared_methods_find(declared->name, descriptor);
    if (method)
        return method;
    method = method_area_allocate(sizeof *method);
    if (!method) {
        throw_out_of_memory(t, "Metaspace");
        return NULL;
    }
    method->vtable_index = NO_VTABLE_INDEX;
    method->holder = declared->holder;
    method->name = declared->name;
    method->descriptor = descriptor;
    method->access = (declared->access & ACC_STATIC) | ACC_NATIVE | ACC_FINAL | ACC_SYNTHETIC;
    method->flags = METHOD_LAMBDA_FORM | METHOD_HIDDEN;
    if (library_linker_named(declared->name) != LINKER_TO_NATIVE)
        method->flags |= METHOD_POLYMORPHIC;
    method->argument_count = declared->access & ACC_STATIC ? 0 : 1;
    const char *next = descriptor->text + 1;
    for (; *next != ')'; next = descriptor_skip(next))
        method->argument_count++;
    method->return_type = descriptor_type(next + 1);
    shared_methods_add(method);
    return method;
}
