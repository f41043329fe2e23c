#include "vm/jdk/invoke/accessors.h"

#include <stdio.h>
#include <string.h>

#include "loader/load/stock.h"
#include "loader/registry/loaders.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/jdk/invoke/flat_handle.h"
#include "vm/jdk/invoke/linker.h"
#include "vm/jdk/invoke/signature.h"
#include "vm/jdk/reflect/member.h"
#include "vm/native/builtin.h"

#define PACKAGE "jdk/internal/reflect/"
#define FACTORY PACKAGE "MethodHandleAccessorFactory"
#define METHOD_ACCESSOR PACKAGE "DirectMethodHandleAccessor"
#define CONSTRUCTOR_ACCESSOR PACKAGE "DirectConstructorHandleAccessor"
#define FIELD_ACCESSOR(Type) PACKAGE "MethodHandle" Type "FieldAccessorImpl"
#define SPACED(Type) " " FIELD_ACCESSOR(Type)
/* The classes that call a flat handle. */
#define ACCESSORS                                                                                 \
    METHOD_ACCESSOR " " CONSTRUCTOR_ACCESSOR SPACED("Boolean") SPACED("Byte") SPACED("Character") \
        SPACED("Short") SPACED("Integer") SPACED("Long") SPACED("Float") SPACED("Double") SPACED("Object")

#define HANDLE "Ljava/lang/invoke/MethodHandle;"
#define METHOD "Ljava/lang/reflect/Method;"
#define CONSTRUCTOR "Ljava/lang/reflect/Constructor;"
#define FIELD "Ljava/lang/reflect/Field;"
#define GIVES(Kind) ")L" PACKAGE Kind "AccessorImpl;"

#define NEW_METHOD_ACCESSOR "newMethodAccessor", "(" METHOD "Z" GIVES("Method")
#define NEW_CONSTRUCTOR_ACCESSOR "newConstructorAccessor", "(" CONSTRUCTOR GIVES("Constructor")
#define NEW_SERIALIZING_ACCESSOR \
    "newSerializableConstructorAccessor", "(Ljava/lang/Class;" CONSTRUCTOR GIVES("Constructor")
#define NEW_FIELD_ACCESSOR "newFieldAccessor", "(" FIELD "Z" GIVES("Field")

/* A longer list of arguments is rare enough for the JDK's handles. */
#define MAX_FLAT_ARGUMENTS 32

/* Settled once, so that a flat handle never meets a call that looks at its type. */
static bool handles_are_flat(Thread *t)
{
    enum {
        UNKNOWN,
        FLAT,
        CHAINED
    };
    static _Atomic int answer;
    if (answer == UNKNOWN) {
        bool flat = passes.on[PASS_INDY] && stock_covers(t, FACTORY " " ACCESSORS);
        atomic_compare_exchange_strong(&answer, &(int){UNKNOWN}, flat ? FLAT : CHAINED);
    }
    return answer == FLAT;
}

bool accessors_call_flat_handles(Thread *t, const Class *caller)
{
    const char *place = caller->loader == loader_boot() && text_after(caller->name->text, PACKAGE)
                            ? strstr(ACCESSORS " ", caller->name->text)
                            : NULL;
    return place && place[caller->name->length] == ' ' && handles_are_flat(t);
}

/* Runs the factory's own method. `args` is a frame, so its references survive the look-up. */
static bool ask_factory(Thread *t, const char *name, const char *descriptor, const Value *args, Value *result)
{
    Method *method = known_method(t, FACTORY, name, descriptor);
    return method && engine_invoke(t, method, args, result);
}

/* As the factory does it, so that an initialiser sees the same stack. */
static bool initialize_holder(Thread *t, const Class *holder)
{
    return class_is_initialized(holder) || ask_factory(t, "ensureClassInitialized", "(Ljava/lang/Class;)V",
                                                       &(Value){.ref = holder->mirror}, NULL);
}

/* False, with or without an exception, if the factory must make the accessor of `*executable`. */
static bool is_usual(Thread *t, const Value *executable)
{
    const Method *method = reflect_method_of(executable->ref);
    Value is_native;
    return method && method->argument_count <= MAX_FLAT_ARGUMENTS && handles_are_flat(t) &&
           ask_factory(t, "useNativeAccessor", "(Ljava/lang/reflect/Executable;)Z", executable, &is_native) &&
           !is_native.i;
}

static Ref new_handle(Thread *t, const Value *executable, Class *holder)
{
    if (!initialize_holder(t, holder))
        return REF_NULL;
    Handle types = handle_new(t, reflect_parameter_types_of(executable->ref));
    return flat_handle_for_call(t, reflect_method_of(executable->ref), holder, types);
}

/* `make` is a static method that takes an executable and a handle. */
static bool new_call_accessor(Thread *t, Method *make, const Value *executable, Class *holder, Value *result)
{
    Ref handle = make ? new_handle(t, executable, holder) : REF_NULL;
    return handle && engine_invoke(t, make, (Value[]){*executable, {.ref = handle}}, result);
}

/* (Method method, boolean callerSensitive) */
BUILTIN(new_method_accessor)
{
    if (args[1].i || !is_usual(t, &args[0]))
        return !t->exception && ask_factory(t, NEW_METHOD_ACCESSOR, args, result);
    Method *make = KNOWN_METHOD(t, METHOD_ACCESSOR, "methodAccessor", "(" METHOD HANDLE GIVES("Method"));
    return new_call_accessor(t, make, &args[0], reflect_method_of(args[0].ref)->holder, result);
}

static bool new_allocating_accessor(Thread *t, const Value *constructor, Class *allocated, Value *result)
{
    Method *make = KNOWN_METHOD(t, CONSTRUCTOR_ACCESSOR, "constructorAccessor",
                                "(" CONSTRUCTOR HANDLE GIVES("Constructor"));
    return new_call_accessor(t, make, constructor, allocated, result);
}

/* (Constructor constructor) */
BUILTIN(new_constructor_accessor)
{
    if (!is_usual(t, &args[0]))
        return !t->exception && ask_factory(t, NEW_CONSTRUCTOR_ACCESSOR, args, result);
    return new_allocating_accessor(t, &args[0], reflect_method_of(args[0].ref)->holder, result);
}

/* (Class allocated, Constructor constructor), which is that of a superclass. */
BUILTIN(new_serializing_accessor)
{
    Class *allocated = args[0].ref ? mirror_class(args[0].ref) : NULL;
    if (!allocated || !args[1].ref || allocated->access & ACC_ABSTRACT || !is_usual(t, &args[1]) ||
        !class_is_subtype(allocated, reflect_method_of(args[1].ref)->holder))
        return !t->exception && ask_factory(t, NEW_SERIALIZING_ACCESSOR, args, result);
    return new_allocating_accessor(t, &args[1], allocated, result);
}

static Method *field_accessor_constructor(Thread *t, BasicType type)
{
    const char *box = type == TYPE_REF ? "java/lang/Object" : wrapper_of_type(type)->class_name;
    AUTO_FREE char *class_name = xasprintf(FIELD_ACCESSOR("%s"), strrchr(box, '/') + 1);
    return known_method_initialized(t, known_method(t, class_name, "<init>", "(" FIELD HANDLE HANDLE "ZZ)V"));
}

/* (Field field, boolean isReadOnly) */
BUILTIN(new_field_accessor)
{
    const Field *field = reflect_field_of(args[0].ref);
    if (!field || !handles_are_flat(t))
        return ask_factory(t, NEW_FIELD_ACCESSOR, args, result);
    Method *constructor =
        initialize_holder(t, field->holder) ? field_accessor_constructor(t, field->type) : NULL;
    if (!constructor)
        return false;
    const Class *type =
        mirror_class(object_get_ref(args[0].ref, KNOWN_OFFSET("java/lang/reflect/Field", "type")));
    Handle getter = handle_new(t, flat_handle_for_field(t, field, type, false));
    Handle setter =
        handle_new(t, *getter && !args[1].i ? flat_handle_for_field(t, field, type, true) : REF_NULL);
    Handle accessor = handle_new(t, t->exception ? REF_NULL : object_new(t, constructor->holder));
    Value arguments[] = {
        {.ref = *accessor}, args[0], {.ref = *getter},
        {.ref = *setter},   args[1], {.i = field->access & ACC_STATIC ? 1 : 0},
    };
    if (!*accessor || !engine_invoke(t, constructor, arguments, NULL))
        return false;
    result->ref = *accessor;
    return true;
}

const BuiltinEntry accessor_factory_builtins[] = {
    {FACTORY, NEW_METHOD_ACCESSOR, new_method_accessor},
    {FACTORY, NEW_CONSTRUCTOR_ACCESSOR, new_constructor_accessor},
    {FACTORY, NEW_SERIALIZING_ACCESSOR, new_serializing_accessor},
    {FACTORY, NEW_FIELD_ACCESSOR, new_field_accessor},
    {NULL},
};

Method *library_stand_in(Thread *t, Method *method)
{
    if (likely(method->holder->name != SYMBOL(FACTORY)) || method->holder->loader != loader_boot() ||
        !passes.on[PASS_INDY])
        return method;
    for (const BuiltinEntry *entry = accessor_factory_builtins; entry->name; entry++)
        if (strcmp(entry->name, method->name->text) == 0 &&
            strcmp(entry->descriptor, method->descriptor->text) == 0)
            return linker_native_twin(t, method, method->descriptor, 0);
    return method;
}
