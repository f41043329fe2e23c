/* java.lang.reflect.Array */
#include <string.h>

#include "runtime/objects/exception.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define ARRAY "java/lang/reflect/Array"
#define MAX_DIMENSIONS 255

/* The checks here collect only when they throw. */

static bool check_array(Thread *t, Ref array)
{
    if (!array)
        return throw_null_pointer(t);
    return class_is_array(object_class(array)) || throw_new(t, ILLEGAL_ARGUMENT, "Argument is not an array");
}

static BasicType element_type(Ref array)
{
    return class_basic_type(object_class(array)->component);
}

static bool check_primitive_array(Thread *t, Ref array)
{
    return check_array(t, array) &&
           (element_type(array) != TYPE_REF ||
            throw_new(t, ILLEGAL_ARGUMENT, "Argument is not an array of primitive type"));
}

static bool check_index(Thread *t, Ref array, int32_t index)
{
    return (uint32_t)index < (uint32_t)array_length(array) ||
           throw_new(t, "java/lang/ArrayIndexOutOfBoundsException", NULL);
}

static size_t element_offset(BasicType type, int32_t index)
{
    return ARRAY_DATA_OFFSET + ((size_t)index << type_size_shift(type));
}

static Value load_element(Ref array, int32_t index)
{
    BasicType type = element_type(array);
    return object_get(array, element_offset(type, index), type);
}

/* `array` is a primitive one. */
static bool store_widened(Thread *t, Ref array, int32_t index, Value value, BasicType value_type)
{
    BasicType type = element_type(array);
    if (!check_index(t, array, index) || !reflect_widen(t, &value, value_type, type))
        return false;
    object_set(t, array, element_offset(type, index), type, value);
    return true;
}

BUILTIN(get_length)
{
    if (!check_array(t, args[0].ref))
        return false;
    result->i = array_length(args[0].ref);
    return true;
}

BUILTIN(get)
{
    Ref array = args[0].ref;
    if (!check_array(t, array) || !check_index(t, array, args[1].i))
        return false;
    BasicType type = element_type(array);
    Value value = load_element(array, args[1].i);
    return reflect_return(t, result, type == TYPE_REF ? value.ref : box_new(t, type, value));
}

BUILTIN(set)
{
    Ref array = args[0].ref;
    int32_t index = args[1].i;
    Ref object = args[2].ref;
    if (!check_array(t, array))
        return false;
    if (element_type(array) != TYPE_REF) {
        if (!object)
            return throw_new(t, ILLEGAL_ARGUMENT, NULL);
        Value value = {0};
        BasicType boxed = box_open(object, &value);
        return store_widened(t, array, index, value, boxed);
    }
    if (!check_index(t, array, index))
        return false;
    if (object && !object_is_instance(object, object_class(array)->component))
        return throw_new(t, ILLEGAL_ARGUMENT, "array element type mismatch");
    array_set_ref(t, array, index, object);
    return true;
}

static bool get_primitive(Thread *t, Ref array, int32_t index, BasicType wanted, Value *result)
{
    if (!check_primitive_array(t, array) || !check_index(t, array, index))
        return false;
    *result = load_element(array, index);
    return reflect_widen(t, result, element_type(array), wanted);
}

// clang-format off
#define PRIMITIVES(X) \
    X(boolean, "Boolean", TYPE_BOOLEAN) \
    X(byte, "Byte", TYPE_BYTE) \
    X(char, "Char", TYPE_CHAR) \
    X(short, "Short", TYPE_SHORT) \
    X(int, "Int", TYPE_INT) \
    X(long, "Long", TYPE_LONG) \
    X(float, "Float", TYPE_FLOAT) \
    X(double, "Double", TYPE_DOUBLE)
// clang-format on

#define DEFINE_ACCESSORS(name, suffix, type)                            \
    BUILTIN(get_##name)                                                 \
    {                                                                   \
        return get_primitive(t, args[0].ref, args[1].i, type, result);  \
    }                                                                   \
    BUILTIN(set_##name)                                                 \
    {                                                                   \
        return check_primitive_array(t, args[0].ref) &&                 \
               store_widened(t, args[0].ref, args[1].i, args[2], type); \
    }
PRIMITIVES(DEFINE_ACCESSORS)

static Ref create(Thread *t, Class *component, const int32_t *lengths, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        if (lengths[i] < 0) {
            throw_new(t, "java/lang/NegativeArraySizeException", "%d", lengths[i]);
            return REF_NULL;
        }
    }
    if (component->primitive == TYPE_VOID || component->dimensions + count > MAX_DIMENSIONS) {
        throw_new(t, ILLEGAL_ARGUMENT, NULL);
        return REF_NULL;
    }
    Class *class = component;
    for (int32_t i = 0; i < count; i++) {
        class = class_array_of(t, class);
        if (!class)
            return REF_NULL;
    }
    return count == 1 ? array_new(t, class, lengths[0]) : array_new_multi(t, class, lengths, (unsigned)count);
}

BUILTIN(new_array)
{
    if (!args[0].ref)
        return throw_null_pointer(t);
    return reflect_return(t, result, create(t, mirror_class(args[0].ref), &args[1].i, 1));
}

BUILTIN(multi_new_array)
{
    if (!args[0].ref || !args[1].ref)
        return throw_null_pointer(t);
    int32_t count = array_length(args[1].ref);
    if (count == 0 || count > MAX_DIMENSIONS)
        return throw_new(t, ILLEGAL_ARGUMENT, NULL);
    int32_t lengths[MAX_DIMENSIONS];
    memcpy(lengths, array_data(args[1].ref), (size_t)count * sizeof(*lengths));
    return reflect_return(t, result, create(t, mirror_class(args[0].ref), lengths, count));
}

#define LIST_ACCESSORS(name, suffix, type) \
    {ARRAY, "get" suffix, NULL, get_##name}, {ARRAY, "set" suffix, NULL, set_##name},

// clang-format off
const BuiltinEntry reflect_array_builtins[] = {
    {ARRAY, "newArray", NULL, new_array},
    {ARRAY, "multiNewArray", NULL, multi_new_array},
    {ARRAY, "getLength", NULL, get_length},
    {ARRAY, "get", NULL, get},
    {ARRAY, "set", NULL, set},
    PRIMITIVES(LIST_ACCESSORS)
    {NULL},
};
// clang-format on
