/* JNI: arrays. Elements are copied, except in a critical section, which pins the array. */
#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/base/c_heap.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/location.h"

void *jni_allocate_copy(Thread *t, size_t size_bytes, jboolean *is_copy)
{
    void *copy = process_malloc(size_bytes ? size_bytes : 1);
    if (!copy)
        throw_out_of_memory(t, "C heap space");
    else if (is_copy)
        *is_copy = JNI_TRUE;
    return copy;
}

static NOINLINE jsize array_length_slow(JNIEnv *env, jarray array)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, array);
    return ref ? array_length(ref) : 0;
}

jsize jni_GetArrayLength(JNIEnv *env, jarray array)
{
    Ref ref = jni_is_local(array) ? jni_peek(array) : REF_NULL;
    jsize length = ref ? array_length(ref) : 0;
    return ref && jni_peek_held(env) ? length : array_length_slow(env, array);
}

static Ref new_filled_array(Thread *t, Class *component, jsize length, jobject initial)
{
    HANDLE_SCOPE(t);
    Class *class = known_initialized(t, component) ? class_array_of(t, component) : NULL;
    if (!class)
        return REF_NULL;
    Handle array = handle_new(t, array_new(t, class, length));
    Handle element = handle_new(t, jni_ref(t, initial));
    if (*array && *element) {
        for (jsize i = 0; i < length; i++) {
            array_set_ref(t, *array, i, *element);
            thread_poll(t);
        }
    }
    return *array;
}

jobjectArray jni_NewObjectArray(JNIEnv *env, jsize length, jclass component, jobject initial)
{
    JNI_ENTER_THROWING(env);
    return jni_local(t, new_filled_array(t, jni_class(t, component), length, initial));
}

/* The array, or null with an exception pending if it has no such element. */
static Ref array_with_index(Thread *t, jarray array, jsize index)
{
    Ref ref = jni_require(t, array);
    if (!ref || (uint32_t)index < (uint32_t)array_length(ref))
        return ref;
    throw_array_index(t, index, array_length(ref));
    return REF_NULL;
}

jobject jni_GetObjectArrayElement(JNIEnv *env, jobjectArray array, jsize index)
{
    JNI_ENTER_THROWING(env);
    Ref ref = array_with_index(t, array, index);
    return ref ? jni_local(t, array_get_ref(ref, index)) : NULL;
}

void jni_SetObjectArrayElement(JNIEnv *env, jobjectArray array, jsize index, jobject value)
{
    JNI_ENTER_THROWING(env);
    Ref ref = array_with_index(t, array, index);
    if (!ref)
        return;
    Ref element = jni_ref(t, value);
    const Class *component = object_class(ref)->component;
    if (!element || object_is_instance(element, component))
        array_set_ref(t, ref, index, element);
    else
        throw_new(t, "java/lang/ArrayStoreException", "type mismatch: can not store %s to %s[%d]",
                  class_external_name(object_class(element)), class_external_name(component), index);
}

static jarray new_primitive_array(JNIEnv *env, BasicType type, jsize length)
{
    JNI_ENTER_THROWING(env);
    return jni_local(t, array_new_primitive(t, type, length));
}

static size_t bytes_of_elements(Ref array, jsize count)
{
    return (size_t)count << object_class(array)->layout.element_shift;
}

typedef enum {
    FROM_ARRAY,
    INTO_ARRAY,
} Direction;

static void copy_elements(Thread *t, Direction direction, Ref array, jsize start, jsize count,
                          const void *buffer)
{
    size_t offset = ARRAY_DATA_OFFSET + bytes_of_elements(array, start);
    if (direction == FROM_ARRAY)
        location_copy(t, REF_NULL, (uintptr_t)buffer, array, offset, bytes_of_elements(array, count));
    else
        location_copy(t, array, offset, REF_NULL, (uintptr_t)buffer, bytes_of_elements(array, count));
}

static void copy_region(JNIEnv *env, Direction direction, jarray array, jsize start, jsize count,
                        const void *buffer)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, array);
    if (!ref)
        return;
    if (count < 0)
        throw_new(t, "java/lang/ArrayIndexOutOfBoundsException", "Length %d is negative", count);
    else if (start < 0 || start > array_length(ref) - count)
        throw_new(t, "java/lang/ArrayIndexOutOfBoundsException",
                  "Array region %d..%ld out of bounds for length %d", start, (long)start + count,
                  array_length(ref));
    else
        copy_elements(t, direction, ref, start, count, buffer);
}

static void *get_elements(JNIEnv *env, jarray array, jboolean *is_copy)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, array);
    void *elements = ref ? jni_allocate_copy(t, bytes_of_elements(ref, array_length(ref)), is_copy) : NULL;
    if (elements)
        copy_elements(t, FROM_ARRAY, ref, 0, array_length(ref), elements);
    return elements;
}

static void release_elements(JNIEnv *env, jarray array, void *elements, jint mode)
{
    if (mode != JNI_ABORT) {
        JNI_ENTER(env);
        Ref ref = jni_ref(t, array);
        copy_elements(t, INTO_ARRAY, ref, 0, array_length(ref), elements);
    }
    if (mode != JNI_COMMIT)
        process_free(elements);
}

#define DEFINE_ARRAYS(Name, Type, basic_type, member)                                                        \
    jarray jni_New##Name##Array(JNIEnv *env, jsize length)                                                   \
    {                                                                                                        \
        return new_primitive_array(env, basic_type, length);                                                 \
    }                                                                                                        \
    Type *jni_Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy)                         \
    {                                                                                                        \
        return get_elements(env, array, is_copy);                                                            \
    }                                                                                                        \
    void jni_Release##Name##ArrayElements(JNIEnv *env, jarray array, Type *elements, jint mode)              \
    {                                                                                                        \
        release_elements(env, array, elements, mode);                                                        \
    }                                                                                                        \
    void jni_Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, Type *buffer)       \
    {                                                                                                        \
        copy_region(env, FROM_ARRAY, array, start, count, buffer);                                           \
    }                                                                                                        \
    void jni_Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, const Type *buffer) \
    {                                                                                                        \
        copy_region(env, INTO_ARRAY, array, start, count, buffer);                                           \
    }

JNI_PRIMITIVE_TYPES(DEFINE_ARRAYS)

void *jni_GetPrimitiveArrayCritical(JNIEnv *env, jarray array, jboolean *is_copy)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, array);
    if (is_copy)
        *is_copy = JNI_FALSE;
    return ref ? array_data(gc_pin(&t->mutator, ref)) : NULL;
}

void jni_ReleasePrimitiveArrayCritical(JNIEnv *env, jarray array, JNI_UNUSED void *elements,
                                       JNI_UNUSED jint mode)
{
    JNI_ENTER(env);
    gc_unpin(&t->mutator, jni_ref(t, array));
}
