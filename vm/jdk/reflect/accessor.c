/* Method.invoke and Constructor.newInstance. Java has checked access; the arguments are checked here. */
#include "loader/construct/lookup.h"
#include "loader/link/initialize.h"
#include "runtime/objects/exception.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jdk/reflect/member.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

static bool throw_from_target(Thread *t)
{
    return throw_wrapping(t, "java/lang/reflect/InvocationTargetException", NULL);
}

/* Collects only when it throws. */
static bool convert_argument(Thread *t, Ref argument, const Class *type, Value *value)
{
    if (!type->primitive) {
        value->ref = argument;
        return !argument || class_is_subtype(object_class(argument), type) || reflect_throw_type_mismatch(t);
    }
    if (!argument)
        return throw_new(t, ILLEGAL_ARGUMENT, NULL);
    BasicType boxed = box_open(argument, value);
    return reflect_widen(t, value, boxed, class_basic_type(type));
}

/* Runs exactly `method`. `arguments` may be null for none. Nothing collects between the reading of these
 * references and the call, unless the call is never made. */
static bool call(Thread *t, Method *method, Ref receiver, Ref types, Ref arguments, Value *returned)
{
    int32_t count = array_length(types);
    if (count != (arguments ? array_length(arguments) : 0))
        return throw_new(t, ILLEGAL_ARGUMENT, "wrong number of arguments");
    /* No larger than it must be, since reflective recursion piles these up. */
    Value values[count + 1];
    values[0].ref = receiver;
    for (int32_t i = 0; i < count; i++)
        if (!convert_argument(t, array_get_ref(arguments, i), mirror_class(array_get_ref(types, i)),
                              &values[i + 1]))
            return false;
    return engine_invoke(t, method, method->access & ACC_STATIC ? values + 1 : values, returned) ||
           throw_from_target(t);
}

/* The method that runs when `method` is invoked on `receiver`. */
static Method *dispatch(Thread *t, Method *method, Ref receiver)
{
    if (method->access & ACC_STATIC)
        return method;
    if (!receiver) {
        throw_null_pointer(t);
        return NULL;
    }
    Class *class = object_class(receiver);
    if (!class_is_subtype(class, method->holder)) {
        throw_new(t, ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
        return NULL;
    }
    if (class == method->holder || !method_can_be_overridden(method))
        return method;
    Method *selected = select_method(t, class, method);
    if (!selected)
        throw_from_target(t);
    return selected;
}

/* (Method method, Object receiver, Object[] arguments) */
BUILTIN(invoke)
{
    Method *method = reflect_method_of(args[0].ref);
    if (!method)
        return throw_null_pointer(t);
    if (!known_initialized(t, method->holder))
        return false;
    Method *selected = dispatch(t, method, args[1].ref);
    if (!selected)
        return false;
    Ref types = reflect_parameter_types_of(args[0].ref);
    Value returned = {0};
    if (!call(t, selected, args[1].ref, types, args[2].ref, &returned))
        return false;
    switch (method->return_type) {
    case TYPE_VOID:
        return reflect_return(t, result, REF_NULL);
    case TYPE_REF:
        return reflect_return(t, result, returned.ref);
    default:
        return reflect_return(t, result, box_new(t, (BasicType)method->return_type, returned));
    }
}

/* (Constructor constructor, Object[] arguments) */
BUILTIN(new_instance)
{
    Method *constructor = reflect_method_of(args[0].ref);
    if (!constructor)
        return throw_null_pointer(t);
    if (!class_prepare_instantiation(t, constructor->holder, "java/lang/InstantiationException"))
        return false;
    Handle object = handle_new(t, object_new(t, constructor->holder));
    if (!*object)
        return false;
    Ref types = reflect_parameter_types_of(args[0].ref);
    return call(t, constructor, *object, types, args[1].ref, NULL) && reflect_return(t, result, *object);
}

const BuiltinEntry accessor_builtins[] = {
    {"jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0", NULL, invoke},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0", NULL, new_instance},
    {"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0", NULL, invoke},
    {"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "newInstance0", NULL,
     new_instance},
    {NULL},
};
