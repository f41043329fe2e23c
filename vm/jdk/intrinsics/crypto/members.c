#include "vm/jdk/intrinsics/crypto/members.h"

uint32_t member_offset(Ref object, const char *name, const char *descriptor)
{
    for (const Class *class = object_class(object); class; class = class->super) {
        const Field *field = class_declared_field(class, symbol_from(name), symbol_from(descriptor));
        if (field)
            return field->access & ACC_STATIC ? MEMBER_MISSING : field->offset;
    }
    return MEMBER_MISSING;
}

Ref member_call(Thread *t, Ref object, const char *name, const char *descriptor)
{
    const Symbol *name_symbol = symbol_from(name), *descriptor_symbol = symbol_from(descriptor);
    for (const Class *class = object ? object_class(object) : NULL; class; class = class->super) {
        Method *method = class_declared_method(class, name_symbol, descriptor_symbol);
        Value result;
        if (method)
            return engine_invoke(t, method, &(Value){.ref = object}, &result) ? result.ref : REF_NULL;
    }
    return REF_NULL;
}
