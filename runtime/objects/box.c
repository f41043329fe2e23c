/* The wrapper objects of primitive values. */
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"

/* The commonest come first. */
#define WRAPPERS(X)                      \
    X(TYPE_INT, "java/lang/Integer")     \
    X(TYPE_LONG, "java/lang/Long")       \
    X(TYPE_BOOLEAN, "java/lang/Boolean") \
    X(TYPE_DOUBLE, "java/lang/Double")   \
    X(TYPE_CHAR, "java/lang/Character")  \
    X(TYPE_FLOAT, "java/lang/Float")     \
    X(TYPE_BYTE, "java/lang/Byte")       \
    X(TYPE_SHORT, "java/lang/Short")

static Class *wrapper_class(Thread *t, BasicType type)
{
    switch (type) {
#define X(wrapped, name) \
    case wrapped:        \
        return KNOWN_CLASS(t, name);
        WRAPPERS(X)
#undef X
    default:
        fatal("type %c has no wrapper", type);
    }
}

static uint32_t value_offset(BasicType type)
{
    switch (type) {
#define X(wrapped, name) \
    case wrapped:        \
        return KNOWN_OFFSET(name, "value");
        WRAPPERS(X)
#undef X
    default:
        fatal("type %c has no wrapper", type);
    }
}

static BasicType wrapped_type(const Class *class)
{
    /* Only the boot loader may define a class in java.lang. */
#define X(wrapped, wrapper_name)             \
    if (class->name == SYMBOL(wrapper_name)) \
        return wrapped;
    WRAPPERS(X)
#undef X
    return TYPE_REF;
}

Ref box_new(Thread *t, BasicType type, Value value)
{
    Class *class = wrapper_class(t, type);
    Ref box = class ? object_new(t, class) : REF_NULL;
    if (box)
        object_set(t, box, value_offset(type), type, value);
    return box;
}

BasicType box_open(Ref object, Value *value)
{
    BasicType type = wrapped_type(object_class(object));
    if (type != TYPE_REF)
        *value = object_get(object, value_offset(type), type);
    return type;
}
