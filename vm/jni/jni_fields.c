/* JNI: reading and writing fields. A reference travels as a jobject in a Value's `bits`. */
#include "cpu_order.h"
#include "runtime/objects/known.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/location.h"

/* The field may be the referent of a java.lang.ref.Reference. */
static Ref load_ref(Thread *t, Ref base, uint64_t offset)
{
    if (unlikely(base && object_class(base)->layout.kind >= GC_SOFT_REFERENCE) &&
        offset == KNOWN_OFFSET("java/lang/ref/Reference", "referent"))
        return gc_load_weak(&t->mutator, object_at(base, offset));
    return gc_load(location_address(base, offset));
}

/* A static field lies in the mirror of the class that declares it, whichever class the caller names. */
static Ref base_of(Thread *t, jobject target, const Field *field)
{
    return field->access & ACC_STATIC ? field->holder->mirror : jni_require(t, target);
}

static void fence_if_volatile(const Field *field)
{
    if (field->access & ACC_VOLATILE)
        cpu_full_fence();
}

/* Comes before the plain load of a primitive field. */
static ALWAYS_INLINE void order_if_volatile(const Field *field)
{
    if (field->access & ACC_VOLATILE)
        cpu_await_volatile_stores();
}

static NOINLINE Value get_field(JNIEnv *env, jobject target, jfieldID id)
{
    JNI_ENTER_THROWING(env);
    const Field *field = (const Field *)id;
    Ref base = base_of(t, target, field);
    if (!base)
        return (Value){0};
    if (field->type == TYPE_REF)
        return (Value){.bits = (uintptr_t)jni_local(t, load_ref(t, base, field->offset))};
    order_if_volatile(field);
    Value value = object_get(base, field->offset, field->type);
    if (field->access & ACC_VOLATILE) /* Pairs with a volatile write, by Java or by JNI. */
        atomic_thread_fence(memory_order_acquire);
    return value;
}

static void set_field(JNIEnv *env, jobject target, jfieldID id, Value value)
{
    JNI_ENTER_THROWING(env);
    const Field *field = (const Field *)id;
    Ref base = base_of(t, target, field);
    if (!base)
        return;
    if (field->type == TYPE_REF)
        value.ref = jni_ref(t, (jobject)(uintptr_t)value.bits);
    fence_if_volatile(field);
    object_set(t, base, field->offset, field->type, value);
    fence_if_volatile(field);
}

#define DEFINE_GETTER(name, Type, member)                        \
    Type jni_Get##name(JNIEnv *env, jobject target, jfieldID id) \
    {                                                            \
        return (Type)get_field(env, target, id).member;          \
    }

/* The fence in jni_peek_held serves as a volatile read's acquire. Aligned, so that the fast path lies
 * in one cache line. */
#define DEFINE_PEEKING_GETTER(name, Type, member)                                                    \
    __attribute__((aligned(64))) Type jni_Get##name(JNIEnv *env, jobject target, jfieldID id)        \
    {                                                                                                \
        if (jni_is_local(target)) {                                                                  \
            order_if_volatile((const Field *)id);                                                    \
            Type value = OBJECT_FIELD(volatile Type, jni_peek(target), ((const Field *)id)->offset); \
            if (jni_peek_held(env))                                                                  \
                return value;                                                                        \
        }                                                                                            \
        return (Type)get_field(env, target, id).member;                                              \
    }

#define DEFINE_SETTER(name, Type, member)                                                    \
    void jni_Set##name(JNIEnv *env, jobject target, jfieldID id, Type value)                 \
    {                                                                                        \
        set_field(env, target, id, (Value){.member = (__typeof__((Value){0}.member))value}); \
    }

#define DEFINE_FIELDS(Name, Type, member, DEFINE_INSTANCE_GETTER) \
    DEFINE_INSTANCE_GETTER(Name##Field, Type, member)             \
    DEFINE_SETTER(Name##Field, Type, member)                      \
    DEFINE_GETTER(Static##Name##Field, Type, member)              \
    DEFINE_SETTER(Static##Name##Field, Type, member)

#define DEFINE_PRIMITIVE_FIELDS(Name, Type, basic_type, member) \
    DEFINE_FIELDS(Name, Type, member, DEFINE_PEEKING_GETTER)

JNI_PRIMITIVE_TYPES(DEFINE_PRIMITIVE_FIELDS)
DEFINE_FIELDS(Object, jobject, bits, DEFINE_GETTER)
