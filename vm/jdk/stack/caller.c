/* The natives that ask who is calling: of Reflection, SecurityManager and VM. They look through the frames of
 * reflection and of method handles. */
#include "loader/registry/loaders.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/exception.h"
#include "vm/code/upcalls.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

/* `accessor_name` names a boot class. */
static bool is_accessor(const Class *class, const Symbol *accessor_name)
{
    while (class && class->name != accessor_name)
        class = class->super;
    return class && class->loader == loader_boot();
}

static bool is_method_accessor(const Class *class)
{
    return is_accessor(class, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

bool library_asks_for_caller(const Method *method)
{
    return method->name == SYMBOL("getCallerClass") && method->holder->loader == loader_boot() &&
           method->holder->name == SYMBOL("jdk/internal/reflect/Reflection");
}

bool library_passes_calls_on(const Method *method)
{
    if (method->flags & METHOD_CALLER_SENSITIVE && method->name == SYMBOL("invoke") &&
        method->holder->name == SYMBOL("java/lang/reflect/Method"))
        return true;
    return method->flags & METHOD_LAMBDA_FORM || is_method_accessor(method->holder);
}

BUILTIN(get_caller_class)
{
    StackWalk walk = stack_walk_begin(t);
    /* This native's frame, then that of the method which asks. */
    for (int depth = 0; depth < 2; depth++) {
        if (!stack_walk_next(&walk))
            return reflect_return(t, result, REF_NULL);
        if (depth > 0 && !(walk.method->flags & METHOD_CALLER_SENSITIVE))
            return throw_new(t, "java/lang/InternalError", "CallerSensitive annotation expected at frame %d",
                             depth);
    }
    while (stack_walk_next(&walk))
        if (!library_passes_calls_on(walk.method))
            return reflect_return(t, result, walk.method->holder->mirror);
    return reflect_return(t, result, REF_NULL);
}

/* Counts the classes of the context, and stores them in `array` unless it is null. */
static uint32_t collect_class_context(Thread *t, Ref array)
{
    uint32_t count = 0;
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);) {
        if (walk.method->access & ACC_NATIVE || library_passes_calls_on(walk.method))
            continue;
        if (array)
            array_set_ref(t, array, (int32_t)count, walk.method->holder->mirror);
        count++;
    }
    return count;
}

BUILTIN(get_class_context)
{
    if (!OBJECT_FIELD(bool, args[0].ref, KNOWN_OFFSET("java/lang/SecurityManager", "initialized")))
        return throw_new(t, "java/lang/SecurityException", "security manager not initialized.");
    Ref array = reflect_new_class_array(t, collect_class_context(t, REF_NULL));
    if (array)
        collect_class_context(t, array);
    return reflect_return(t, result, array);
}

static bool is_platform_loader(Ref loader)
{
    const Class *class = object_class(loader);
    return class->name == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader") &&
           class->loader == loader_boot();
}

BUILTIN(latest_user_defined_loader)
{
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);) {
        const Class *class = walk.method->holder;
        if (is_method_accessor(class) ||
            is_accessor(class, SYMBOL("jdk/internal/reflect/ConstructorAccessorImpl")))
            continue;
        Ref loader = loader_object(t, class->loader);
        if (loader && !is_platform_loader(loader))
            return reflect_return(t, result, loader);
    }
    return reflect_return(t, result, REF_NULL);
}

const BuiltinEntry caller_builtins[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, get_caller_class},
    {"java/lang/SecurityManager", "getClassContext", NULL, get_class_context},
    {"jdk/internal/misc/VM", "latestUserDefinedLoader0", NULL, latest_user_defined_loader},
    {NULL},
};
