#include "loader/construct/class_members.h"

#include "loader/parse/annotations.h"
#include "loader/parse/class_file.h"

enum {
    OPCODE_RETURN = 0xb1,
};

typedef struct {
    const char *name, *descriptor;
} InjectedField;

/* The list ends with a null name. */
static const InjectedField *injected_fields(const Symbol *class_name)
{
    static const InjectedField of_class[] = {{"vmProtectionDomain", "Ljava/lang/Object;"},
                                             {"vmSigners", "Ljava/lang/Object;"},
                                             {"vmConstants", "Ljava/lang/Object;"},
                                             {"vmArrayClass", "Ljava/lang/Object;"},
                                             {0}};
    static const InjectedField of_loader[] = {{"vmLoader", "J"},
                                              {"vmOriginal", "Ljava/lang/Object;"},
                                              {"vmNewestModule", "Ljava/lang/Object;"},
                                              {0}};
    static const InjectedField of_module[] = {
        {"vmModule", "J"}, {"vmOlderModule", "Ljava/lang/Object;"}, {0}};
    static const InjectedField of_member_name[] = {{"vmTarget", "J"}, {0}};
    static const InjectedField of_stack_chunk[] = {{"vmWords", "[I"},   {"vmRefs", "[Ljava/lang/Object;"},
                                                   {"vmRefCount", "I"}, {"vmLockCount", "I"},
                                                   {"vmWaiter", "J"},   {0}};
    static const InjectedField of_frame_info[] = {
        {"vmRedefinitionCount", "I"}, {"vmOwner", "Ljava/lang/Object;"}, {0}};
    static const InjectedField none[] = {{0}};
    if (class_name == SYMBOL("java/lang/Class"))
        return of_class;
    if (class_name == SYMBOL("java/lang/ClassLoader"))
        return of_loader;
    if (class_name == SYMBOL("java/lang/Module"))
        return of_module;
    if (class_name == SYMBOL("java/lang/invoke/MemberName") ||
        class_name == SYMBOL("java/lang/invoke/ResolvedMethodName"))
        return of_member_name;
    if (class_name == SYMBOL("java/lang/StackFrameInfo"))
        return of_frame_info;
    return class_name == SYMBOL("jdk/internal/vm/StackChunk") ? of_stack_chunk : none;
}

uint32_t members_injected_count(const Symbol *class_name)
{
    const InjectedField *fields = injected_fields(class_name);
    uint32_t count = 0;
    while (fields[count].name)
        count++;
    return count;
}

/* Returns the next field_info. */
static const uint8_t *build_field(Class *class, Field *field, const uint8_t *at)
{
    MemberInfo info = class_file_field(at);
    field->holder = class;
    field->name = pool_symbol(class, info.name_index);
    field->descriptor = pool_symbol(class, info.descriptor_index);
    field->attributes = info.attributes;
    field->access = info.access;
    field->type = descriptor_type(field->descriptor->text);
    AttributeWalk walk = attribute_walk_begin(info.attributes);
    while (attribute_walk_next(&walk))
        if (annotations_are_for_vm(class, walk.name_index))
            field->flags |= annotations_field_flags(class->pool, walk.body);
    return walk.next;
}

static void inject_field(Class *class, Field *field, const InjectedField *injected)
{
    *field = (Field){
        .holder = class,
        .name = symbol_from(injected->name),
        .descriptor = symbol_from(injected->descriptor),
        .access = ACC_PRIVATE | ACC_SYNTHETIC,
        .type = descriptor_type(injected->descriptor),
        .flags = FIELD_INJECTED,
    };
}

static bool is_polymorphic(const Method *method)
{
    static const char parameters[] = "([Ljava/lang/Object;)";
    const Class *holder = method->holder;
    return (method->access & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS) &&
           (holder->name == SYMBOL("java/lang/invoke/MethodHandle") ||
            holder->name == SYMBOL("java/lang/invoke/VarHandle")) &&
           strncmp(method->descriptor->text, parameters, sizeof(parameters) - 1) == 0;
}

static void read_descriptor(Method *method)
{
    unsigned count = !(method->access & ACC_STATIC);
    const char *p = method->descriptor->text + 1;
    for (; *p != ')'; p = descriptor_skip(p))
        count++;
    method->argument_count = (uint16_t)count;
    method->return_type = descriptor_type(p + 1);
}

/* Returns the next method_info. */
static const uint8_t *build_method(Class *class, const ClassFile *file, Method *method, const uint8_t *at)
{
    MemberInfo info = class_file_method(file, at);
    method->vtable_index = NO_VTABLE_INDEX;
    method->holder = class;
    method->name = pool_symbol(class, info.name_index);
    method->descriptor = pool_symbol(class, info.descriptor_index);
    method->attributes = info.attributes;
    method->access = info.access;
    read_descriptor(method);
    if (class->flags & CLASS_HIDDEN)
        method->flags |= METHOD_HIDDEN;
    /* The polymorphic methods that are not public are the linker primitives. */
    if (is_polymorphic(method))
        method->flags |= METHOD_POLYMORPHIC | (method->access & ACC_PUBLIC ? 0 : METHOD_LAMBDA_FORM);
    if (class_is_interface(class) && !(method->access & (ACC_ABSTRACT | ACC_STATIC)))
        class->flags |= CLASS_DECLARES_DEFAULTS;

    AttributeWalk walk = attribute_walk_begin(info.attributes);
    while (attribute_walk_next(&walk)) {
        if (SPAN_IS(pool_text_in(class->pool, walk.name_index), "Code"))
            method->code_attribute = walk.body.bytes;
        else if (annotations_are_for_vm(class, walk.name_index))
            method->flags |= annotations_method_flags(class->pool, walk.body);
    }
    return walk.next;
}

static bool has_finalizer(const Class *class)
{
    const Method *own = class_declared_method(class, SYMBOL("finalize"), SYMBOL("()V"));
    if (!own || (own->access & (ACC_STATIC | ACC_PRIVATE)))
        return class->super && (class->super->flags & CLASS_HAS_FINALIZER);
    if (!own->code_attribute)
        return own->access & ACC_NATIVE;
    return method_body(own).bytecode[0] != OPCODE_RETURN;
}

void members_build(Class *class, const ClassFile *file)
{
    const uint8_t *at = file->fields;
    for (uint32_t i = 0; i < file->field_count; i++)
        at = build_field(class, &class->fields[i], at);
    const InjectedField *injected = injected_fields(class->name);
    for (Field *field = class->fields + file->field_count; injected->name; injected++)
        inject_field(class, field++, injected);

    at = file->methods;
    for (uint32_t i = 0; i < file->method_count; i++)
        at = build_method(class, file, &class->methods[i], at);
    class_index_methods(class);
    if (!class_is_interface(class) && has_finalizer(class))
        class->flags |= CLASS_HAS_FINALIZER;
}
