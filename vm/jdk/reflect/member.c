/* java.lang.reflect.Method, Constructor, Field and Parameter, and the natives of Class that list them. */
#include "vm/jdk/reflect/member.h"

#include "loader/link/link_class.h"
#include "loader/link/resolve.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define METHOD "java/lang/reflect/Method"
#define CONSTRUCTOR "java/lang/reflect/Constructor"
#define FIELD "java/lang/reflect/Field"
#define PARAMETER "java/lang/reflect/Parameter"

/* Method and Constructor each declare their own fields of the same names. */
#define EXECUTABLE_OFFSET(constructor, name) \
    ((constructor) ? KNOWN_OFFSET(CONSTRUCTOR, name) : KNOWN_OFFSET(METHOD, name))

/* A class file may set other bits, which mean nothing. */
enum {
    MEMBER_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_MODIFIERS = MEMBER_MODIFIERS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_MODIFIERS = MEMBER_MODIFIERS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE |
                       ACC_ABSTRACT | ACC_STRICT,
};

static bool is_constructor(const Method *method)
{
    return method->name == SYMBOL("<init>");
}

Method *reflect_method_of(Ref executable)
{
    bool constructor = object_class(executable)->name != SYMBOL(METHOD);
    Ref holder = object_get_ref(executable, EXECUTABLE_OFFSET(constructor, "clazz"));
    int32_t slot = OBJECT_FIELD(int32_t, executable, EXECUTABLE_OFFSET(constructor, "slot"));
    return holder ? &mirror_class(holder)->methods[slot] : NULL;
}

Ref reflect_parameter_types_of(Ref executable)
{
    bool constructor = object_class(executable)->name != SYMBOL(METHOD);
    return object_get_ref(executable, EXECUTABLE_OFFSET(constructor, "parameterTypes"));
}

Field *reflect_field_of(Ref field)
{
    Ref holder = object_get_ref(field, KNOWN_OFFSET(FIELD, "clazz"));
    int32_t slot = OBJECT_FIELD(int32_t, field, KNOWN_OFFSET(FIELD, "slot"));
    return holder ? &mirror_class(holder)->fields[slot] : NULL;
}

/* The parameter types of a method descriptor as a Class[], as a member of `holder` names them. */
static Ref parameter_types(Thread *t, const Class *holder, const Symbol *descriptor)
{
    HANDLE_SCOPE(t);
    uint32_t count = 0;
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        count++;
    Handle types = handle_new(t, reflect_new_class_array(t, count));
    if (!*types)
        return REF_NULL;
    int32_t index = 0;
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        if (!reflect_store_element(t, types, index++, reflect_member_type(t, holder, type)))
            return REF_NULL;
    return *types;
}

static Ref return_type(Thread *t, const Method *method)
{
    const char *type = method->descriptor->text + 1;
    while (*type != ')')
        type = descriptor_skip(type);
    return reflect_member_type(t, method->holder, type + 1);
}

static Ref exception_types(Thread *t, const Method *method)
{
    HANDLE_SCOPE(t);
    Class *version = reflect_newest(t, method->holder);
    const uint8_t *table = class_find_attribute(version, method->attributes, "Exceptions").bytes;
    uint16_t count = table ? read_u16(table) : 0;
    Handle types = handle_new(t, reflect_new_class_array(t, count));
    if (!*types)
        return REF_NULL;
    for (size_t i = 0; i < count; i++) {
        const Class *type = resolve_class(t, version, read_u16(table + 2 + 2 * i));
        if (!reflect_store_element(t, types, (int32_t)i, reflect_mirror(type)))
            return REF_NULL;
    }
    return *types;
}

/* The fields that Method and Constructor both have. */
static bool fill_executable(Thread *t, Handle object, const Method *method)
{
    bool constructor = is_constructor(method);
    const Class *holder = reflect_newest(t, method->holder);
    const uint8_t *attributes = method->attributes;
    OBJECT_FIELD(int32_t, *object, EXECUTABLE_OFFSET(constructor, "slot")) =
        (int32_t)(method - method->holder->methods);
    OBJECT_FIELD(int32_t, *object, EXECUTABLE_OFFSET(constructor, "modifiers")) =
        method->access & METHOD_MODIFIERS;
    return reflect_store(t, object, EXECUTABLE_OFFSET(constructor, "clazz"), holder->mirror) &&
           reflect_store(t, object, EXECUTABLE_OFFSET(constructor, "parameterTypes"),
                         parameter_types(t, holder, method->descriptor)) &&
           reflect_store(t, object, EXECUTABLE_OFFSET(constructor, "exceptionTypes"),
                         exception_types(t, method)) &&
           reflect_store(t, object, EXECUTABLE_OFFSET(constructor, "signature"),
                         reflect_signature(t, holder, attributes)) &&
           reflect_store(t, object, EXECUTABLE_OFFSET(constructor, "annotations"),
                         reflect_annotations(t, holder, attributes)) &&
           reflect_store(
               t, object, EXECUTABLE_OFFSET(constructor, "parameterAnnotations"),
               reflect_attribute_bytes(t, holder, attributes, "RuntimeVisibleParameterAnnotations"));
}

static bool fill_method(Thread *t, Handle object, const Method *method)
{
    return reflect_store(t, object, KNOWN_OFFSET(METHOD, "name"), reflect_intern(t, method->name)) &&
           reflect_store(t, object, KNOWN_OFFSET(METHOD, "returnType"), return_type(t, method)) &&
           reflect_store(t, object, KNOWN_OFFSET(METHOD, "annotationDefault"),
                         reflect_attribute_bytes(t, reflect_newest(t, method->holder), method->attributes,
                                                 "AnnotationDefault"));
}

Ref reflect_new_executable(Thread *t, Method *method)
{
    HANDLE_SCOPE(t);
    method = method_current(method);
    bool constructor = is_constructor(method);
    Handle object = handle_new(
        t, reflect_new_object(t, constructor ? KNOWN_CLASS(t, CONSTRUCTOR) : KNOWN_CLASS(t, METHOD)));
    bool filled =
        *object && fill_executable(t, object, method) && (constructor || fill_method(t, object, method));
    return filled ? *object : REF_NULL;
}

Ref reflect_new_field(Thread *t, Field *field)
{
    HANDLE_SCOPE(t);
    const Class *holder = reflect_newest(t, field->holder);
    const uint8_t *attributes = field_newest(field)->attributes;
    Handle object = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, FIELD)));
    if (!*object)
        return REF_NULL;
    OBJECT_FIELD(int32_t, *object, KNOWN_OFFSET(FIELD, "slot")) = (int32_t)(field - field->holder->fields);
    OBJECT_FIELD(int32_t, *object, KNOWN_OFFSET(FIELD, "modifiers")) = field->access & FIELD_MODIFIERS;
    OBJECT_FIELD(bool, *object, KNOWN_OFFSET(FIELD, "trustedFinal")) = field_is_trusted_final(field);
    bool filled = reflect_store(t, object, KNOWN_OFFSET(FIELD, "clazz"), holder->mirror) &&
                  reflect_store(t, object, KNOWN_OFFSET(FIELD, "name"), reflect_intern(t, field->name)) &&
                  reflect_store(t, object, KNOWN_OFFSET(FIELD, "type"),
                                reflect_member_type(t, holder, field->descriptor->text)) &&
                  reflect_store(t, object, KNOWN_OFFSET(FIELD, "signature"),
                                reflect_signature(t, holder, attributes)) &&
                  reflect_store(t, object, KNOWN_OFFSET(FIELD, "annotations"),
                                reflect_annotations(t, holder, attributes));
    return filled ? *object : REF_NULL;
}

/* Listing a class's members links it. Arrays and primitives have none, and need no linking. */
static bool link_for_listing(Thread *t, Class *class)
{
    return class_is_initialized(class) || class_link(t, class);
}

static bool field_is_listed(const Field *field, bool public_only)
{
    return !(field->flags & FIELD_INJECTED) && (!public_only || field->access & ACC_PUBLIC);
}

BUILTIN(get_declared_fields)
{
    Class *class = mirror_class(args[0].ref);
    bool public_only = args[1].i;
    if (!link_for_listing(t, class))
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < class->field_count; i++)
        count += field_is_listed(&class->fields[i], public_only);
    Handle array = handle_new(t, reflect_new_array(t, KNOWN_CLASS(t, "[L" FIELD ";"), count));
    if (!*array)
        return false;
    int32_t index = 0;
    for (uint32_t i = 0; i < class->field_count; i++)
        if (field_is_listed(&class->fields[i], public_only) &&
            !reflect_store_element(t, array, index++, reflect_new_field(t, &class->fields[i])))
            return false;
    return reflect_return(t, result, *array);
}

static bool method_is_listed(const Method *method, bool constructors, bool public_only)
{
    return is_constructor(method) == constructors && method->name != SYMBOL("<clinit>") &&
           (!public_only || method->access & ACC_PUBLIC);
}

static Ref declared_executables(Thread *t, Class *class, bool constructors, bool public_only)
{
    HANDLE_SCOPE(t);
    if (!link_for_listing(t, class))
        return REF_NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < class->method_count; i++)
        count += method_is_listed(&class->methods[i], constructors, public_only);
    Class *array_class =
        constructors ? KNOWN_CLASS(t, "[L" CONSTRUCTOR ";") : KNOWN_CLASS(t, "[L" METHOD ";");
    Handle array = handle_new(t, reflect_new_array(t, array_class, count));
    if (!*array)
        return REF_NULL;
    int32_t index = 0;
    for (uint32_t i = 0; i < class->method_count; i++)
        if (method_is_listed(&class->methods[i], constructors, public_only) &&
            !reflect_store_element(t, array, index++, reflect_new_executable(t, &class->methods[i])))
            return REF_NULL;
    return *array;
}

BUILTIN(get_declared_methods)
{
    return reflect_return(t, result, declared_executables(t, mirror_class(args[0].ref), false, args[1].i));
}

BUILTIN(get_declared_constructors)
{
    return reflect_return(t, result, declared_executables(t, mirror_class(args[0].ref), true, args[1].i));
}

/* `entry` is one of the MethodParameters attribute, whose names the parser leaves unchecked. */
static Ref parameter_new(Thread *t, Handle executable, const Class *holder, int32_t index,
                         const uint8_t *entry)
{
    HANDLE_SCOPE(t);
    uint16_t name_index = read_u16(entry);
    if (name_index && !reflect_check_pool_entry(t, holder, name_index, 1U << POOL_UTF8))
        return REF_NULL;
    Handle parameter = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, PARAMETER)));
    if (!*parameter)
        return REF_NULL;
    OBJECT_FIELD(int32_t, *parameter, KNOWN_OFFSET(PARAMETER, "index")) = index;
    OBJECT_FIELD(int32_t, *parameter, KNOWN_OFFSET(PARAMETER, "modifiers")) = read_u16(entry + 2);
    object_set_ref(t, *parameter, KNOWN_OFFSET(PARAMETER, "executable"), *executable);
    Ref name = name_index ? reflect_pool_string(t, holder, name_index) : REF_NULL;
    return reflect_store(t, parameter, KNOWN_OFFSET(PARAMETER, "name"), name) ? *parameter : REF_NULL;
}

BUILTIN(get_parameters)
{
    const Method *method = reflect_method_of(args[0].ref);
    if (!method)
        return throw_null_pointer(t);
    const Class *version = reflect_newest(t, method->holder);
    const uint8_t *table = class_find_attribute(version, method->attributes, "MethodParameters").bytes;
    if (!table)
        return reflect_return(t, result, REF_NULL);
    uint8_t count = table[0];
    Handle array = handle_new(t, reflect_new_array(t, KNOWN_CLASS(t, "[L" PARAMETER ";"), count));
    if (!*array)
        return false;
    const uint8_t *entry = table + 1;
    for (int32_t i = 0; i < count; i++, entry += 4)
        if (!reflect_store_element(t, array, i, parameter_new(t, &args[0].ref, version, i, entry)))
            return false;
    return reflect_return(t, result, *array);
}

BUILTIN(get_executable_type_annotations)
{
    const Method *method = reflect_method_of(args[0].ref);
    if (!method)
        return throw_null_pointer(t);
    return reflect_return(t, result,
                          reflect_type_annotations(t, reflect_newest(t, method->holder), method->attributes));
}

BUILTIN(get_field_type_annotations)
{
    const Field *field = reflect_field_of(args[0].ref);
    if (!field)
        return throw_null_pointer(t);
    return reflect_return(
        t, result,
        reflect_type_annotations(t, reflect_newest(t, field->holder), field_newest(field)->attributes));
}

const BuiltinEntry member_builtins[] = {
    {"java/lang/Class", "getDeclaredFields0", NULL, get_declared_fields},
    {"java/lang/Class", "getDeclaredMethods0", NULL, get_declared_methods},
    {"java/lang/Class", "getDeclaredConstructors0", NULL, get_declared_constructors},
    {"java/lang/reflect/Executable", "getParameters0", NULL, get_parameters},
    {"java/lang/reflect/Executable", "getTypeAnnotationBytes0", NULL, get_executable_type_annotations},
    {FIELD, "getTypeAnnotationBytes0", NULL, get_field_type_annotations},
    {NULL},
};
