/* JNI: calling Java methods and constructors. */
#include "loader/construct/lookup.h"
#include "runtime/objects/exception.h"
#include "runtime/upcalls.h"
#include "vm/jni/jni_functions.h"

typedef enum {
    CALL_VIRTUAL,
    CALL_NONVIRTUAL,
    CALL_STATIC,
    CALL_CONSTRUCTOR,
} CallKind;

/* Exactly one of the two is used: `list` if it is set. */
typedef struct {
    va_list *list;
    const jvalue *array;
} Arguments;

static Value take_from_list(Thread *t, BasicType type, va_list *list)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.i = (jboolean)va_arg(*list, jint) != 0};
    case TYPE_BYTE:
        return (Value){.i = (jbyte)va_arg(*list, jint)};
    case TYPE_CHAR:
        return (Value){.i = (jchar)va_arg(*list, jint)};
    case TYPE_SHORT:
        return (Value){.i = (jshort)va_arg(*list, jint)};
    case TYPE_INT:
        return (Value){.i = va_arg(*list, jint)};
    case TYPE_LONG:
        return (Value){.j = va_arg(*list, jlong)};
    case TYPE_FLOAT:
        return (Value){.f = (jfloat)va_arg(*list, jdouble)};
    case TYPE_DOUBLE:
        return (Value){.d = va_arg(*list, jdouble)};
    default:
        return (Value){.ref = jni_ref(t, va_arg(*list, jobject))};
    }
}

static Value from_jvalue(Thread *t, BasicType type, const jvalue *value)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.i = value->z != 0};
    case TYPE_BYTE:
        return (Value){.i = value->b};
    case TYPE_CHAR:
        return (Value){.i = value->c};
    case TYPE_SHORT:
        return (Value){.i = value->s};
    case TYPE_INT:
    case TYPE_FLOAT:
        return (Value){.i = value->i};
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return (Value){.j = value->j};
    default:
        return (Value){.ref = jni_ref(t, value->l)};
    }
}

/* Nothing collects between reading the references and the call. */
static bool invoke(Thread *t, Method *method, Ref receiver, Arguments arguments, Value *result)
{
    Value values[method->argument_count + 1];
    values[0].ref = receiver;
    Value *next = method->access & ACC_STATIC ? values : values + 1;
    for (const char *p = method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        *next++ = arguments.list ? take_from_list(t, descriptor_type(p), arguments.list)
                                 : from_jvalue(t, descriptor_type(p), arguments.array++);
    return engine_invoke(t, method, values, result);
}

static bool invoke_on(Thread *t, CallKind kind, jobject target, Method *method, Arguments arguments,
                      Value *result)
{
    Ref receiver = jni_require(t, target);
    if (!receiver)
        return false;
    if (kind == CALL_VIRTUAL && !(method->access & (ACC_PRIVATE | ACC_STATIC)) &&
        method->name->text[0] != '<')
        method = select_method(t, object_class(receiver), method);
    if (!method)
        return false;
    if (method->access & ACC_ABSTRACT) {
        AUTO_FREE char *name = method_external_name(method);
        return throw_new(t, "java/lang/AbstractMethodError", "%s", name);
    }
    return invoke(t, method, receiver, arguments, result);
}

static Ref construct(Thread *t, Class *class, Method *constructor, Arguments arguments)
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, jni_instantiate(t, class));
    return *object && invoke(t, constructor, *object, arguments, NULL) ? *object : REF_NULL;
}

/* `target` is the receiver or the class. The result is zero after an exception. A reference comes back as a
 * jobject in `bits`. */
static Value call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, Arguments arguments)
{
    JNI_ENTER_THROWING(env);
    Method *method = (Method *)id;
    Value result = {0};
    if (kind == CALL_CONSTRUCTOR)
        result.ref = construct(t, jni_class(t, target), method, arguments);
    else if (kind == CALL_STATIC ? !invoke(t, method, REF_NULL, arguments, &result)
                                 : !invoke_on(t, kind, target, method, arguments, &result))
        return (Value){0};
    if (kind == CALL_CONSTRUCTOR || method->return_type == TYPE_REF)
        result.bits = (uintptr_t)jni_local(t, result.ref);
    return result;
}

/* A va_list parameter may be an array in disguise, so only a copy has the right address. */
static Value call_with_list(JNIEnv *env, CallKind kind, jobject target, jmethodID id, va_list list)
{
    va_list copy;
    va_copy(copy, list);
    Value result = call(env, kind, target, id, (Arguments){.list = &copy});
    va_end(copy);
    return result;
}

/* The three forms of one function. The variable part is the parameters between `env` and the method. */
#define DEFINE_FORMS(name, Type, member, kind, ...)                                   \
    Type jni_##name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...)                      \
    {                                                                                 \
        va_list list;                                                                 \
        va_start(list, id);                                                           \
        Value result = call(env, kind, target, id, (Arguments){.list = &list});       \
        va_end(list);                                                                 \
        return (Type)result.member;                                                   \
    }                                                                                 \
    Type jni_##name##V(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list)          \
    {                                                                                 \
        return (Type)call_with_list(env, kind, target, id, list).member;              \
    }                                                                                 \
    Type jni_##name##A(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *array)   \
    {                                                                                 \
        return (Type)call(env, kind, target, id, (Arguments){.array = array}).member; \
    }

#define DEFINE_CALLS(Name, Type, basic_type, member)                                          \
    DEFINE_FORMS(Call##Name##Method, Type, member, CALL_VIRTUAL, jobject target)              \
    DEFINE_FORMS(CallStatic##Name##Method, Type, member, CALL_STATIC, jclass target)          \
    DEFINE_FORMS(CallNonvirtual##Name##Method, Type, member, CALL_NONVIRTUAL, jobject target, \
                 JNI_UNUSED jclass class)

JNI_PRIMITIVE_TYPES(DEFINE_CALLS)
DEFINE_CALLS(Object, jobject, TYPE_REF, bits)
DEFINE_CALLS(Void, void, TYPE_VOID, bits)
DEFINE_FORMS(NewObject, jobject, bits, CALL_CONSTRUCTOR, jclass target)
