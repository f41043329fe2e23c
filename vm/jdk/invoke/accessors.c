#include "vm/jdk/invoke/accessors.h"

#include <string.h>

#include "loader/load/stock.h"
#include "loader/registry/loaders.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "vm/code/passes.h"
#include "vm/jdk/intrinsics/leaf.h"
#include "vm/jdk/invoke/flat_handle.h"
#include "vm/jdk/invoke/signature.h"
#include "vm/jdk/reflect/member.h"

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
        bool flat = passes.on[PASS_INTRINSICS] && stock_covers(t, FACTORY " " ACCESSORS);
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

/* As the factory does it, so that an initialiser sees the same stack. */
static bool initialize_holder(Thread *t, const Class *holder)
{
    if (class_is_initialized(holder))
        return true;
    Method *method = KNOWN_METHOD(t, FACTORY, "ensureClassInitialized", "(Ljava/lang/Class;)V");
    return method && engine_invoke(t, method, &(Value){.ref = holder->mirror}, NULL);
}

/* False, with or without an exception, if the factory must make the accessor of `*executable`. */
static bool is_usual(Thread *t, const Value *executable)
{
    const Method *method = executable->ref ? reflect_method_of(executable->ref) : NULL;
    if (!method || method->argument_count > MAX_FLAT_ARGUMENTS || !handles_are_flat(t))
        return false;
    Method *question = KNOWN_METHOD(t, FACTORY, "useNativeAccessor", "(Ljava/lang/reflect/Executable;)Z");
    Value is_native;
    return question && engine_invoke(t, question, executable, &is_native) && !is_native.i;
}

/* `make` is a static method that takes an executable and a handle. */
static Value new_call_accessor(Thread *t, Method *make, const Value *executable, Class *holder)
{
    HANDLE_SCOPE(t);
    if (!make || !initialize_holder(t, holder))
        return DECLINED;
    Handle types = handle_new(t, reflect_parameter_types_of(executable->ref));
    Ref handle = flat_handle_for_call(t, reflect_method_of(executable->ref), holder, types);
    Value accessor;
    return handle && engine_invoke(t, make, (Value[]){*executable, {.ref = handle}}, &accessor)
               ? ref_result(accessor.ref)
               : DECLINED;
}

/* (Method method, boolean callerSensitive) */
ROUTINE(new_method_accessor)
{
    if (args[1].i || !is_usual(t, &args[0]))
        return DECLINED;
    Method *make = KNOWN_METHOD(t, METHOD_ACCESSOR, "methodAccessor", "(" METHOD HANDLE GIVES("Method"));
    return new_call_accessor(t, make, &args[0], reflect_method_of(args[0].ref)->holder);
}

static Value new_allocating_accessor(Thread *t, const Value *constructor, Class *allocated)
{
    Method *make = KNOWN_METHOD(t, CONSTRUCTOR_ACCESSOR, "constructorAccessor",
                                "(" CONSTRUCTOR HANDLE GIVES("Constructor"));
    return new_call_accessor(t, make, constructor, allocated);
}

/* (Constructor constructor) */
ROUTINE(new_constructor_accessor)
{
    return is_usual(t, &args[0])
               ? new_allocating_accessor(t, &args[0], reflect_method_of(args[0].ref)->holder)
               : DECLINED;
}

/* (Class allocated, Constructor constructor), which is that of a superclass. */
ROUTINE(new_serializing_accessor)
{
    Class *allocated = args[0].ref ? mirror_class(args[0].ref) : NULL;
    if (!allocated || allocated->access & ACC_ABSTRACT || !is_usual(t, &args[1]) ||
        !class_is_subtype(allocated, reflect_method_of(args[1].ref)->holder))
        return DECLINED;
    return new_allocating_accessor(t, &args[1], allocated);
}

static Method *field_accessor_constructor(Thread *t, BasicType type)
{
    const char *box = type == TYPE_REF ? "java/lang/Object" : wrapper_of_type(type)->class_name;
    AUTO_FREE char *class_name = xasprintf(FIELD_ACCESSOR("%s"), strrchr(box, '/') + 1);
    return known_method_initialized(t, known_method(t, class_name, "<init>", "(" FIELD HANDLE HANDLE "ZZ)V"));
}

/* (Field field, boolean isReadOnly) */
ROUTINE(new_field_accessor)
{
    HANDLE_SCOPE(t);
    const Field *field = args[0].ref ? reflect_field_of(args[0].ref) : NULL;
    if (!field || !handles_are_flat(t) || !initialize_holder(t, field->holder))
        return DECLINED;
    Method *constructor = field_accessor_constructor(t, field->type);
    if (!constructor)
        return DECLINED;
    const Class *type =
        mirror_class(object_get_ref(args[0].ref, KNOWN_OFFSET("java/lang/reflect/Field", "type")));
    Handle getter = handle_new(t, flat_handle_for_field(t, field, type, false));
    Handle setter =
        handle_new(t, *getter && !args[1].i ? flat_handle_for_field(t, field, type, true) : REF_NULL);
    Handle accessor = handle_new(t, t->exception ? REF_NULL : object_new(t, constructor->holder));
    Value is_static = {.i = (field->access & ACC_STATIC) != 0};
    Value arguments[] = {{.ref = *accessor}, args[0], {.ref = *getter}, {.ref = *setter}, args[1], is_static};
    return *accessor && engine_invoke(t, constructor, arguments, NULL) ? ref_result(*accessor) : DECLINED;
}

static const Intrinsic factory[] = {
    {"newMethodAccessor", "(" METHOD "Z" GIVES("Method"), RUNNING(new_method_accessor)},
    {"newConstructorAccessor", "(" CONSTRUCTOR GIVES("Constructor"), RUNNING(new_constructor_accessor)},
    {"newSerializableConstructorAccessor", "(Ljava/lang/Class;" CONSTRUCTOR GIVES("Constructor"),
     RUNNING(new_serializing_accessor)},
    {"newFieldAccessor", "(" FIELD "Z" GIVES("Field"), RUNNING(new_field_accessor)},
    {0},
};

const IntrinsicClass accessor_intrinsics[] = {{FACTORY, factory}, {0}};
