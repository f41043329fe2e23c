/* jdk.internal.misc.Unsafe: blocks of memory, layouts, classes and parking. The first argument of each is the
 * Unsafe itself. Where a name ends in a digit, Java has checked the others. */
#include <stdlib.h>
#include <string.h>

#include "loader/link/initialize.h"
#include "loader/load/define.h"
#include "loader/registry/loaders.h"
#include "runtime/base/c_heap.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/threads/parking.h"
#include "runtime/upcalls.h"
#include "vm/jdk/reflect/member.h"
#include "vm/native/builtin.h"
#include "vm/native/location.h"

#define UNSAFE "jdk/internal/misc/Unsafe"

/* The class library counts on every block having this alignment. Some mallocs give a smaller block less. */
#define BLOCK_ALIGNMENT 16

static size_t block_size(Value bytes)
{
    return bytes.bits < BLOCK_ALIGNMENT ? BLOCK_ALIGNMENT : bytes.bits;
}

BUILTIN(allocate_memory)
{
    result->bits = (uintptr_t)process_malloc(block_size(args[1]));
    return true;
}

BUILTIN(reallocate_memory)
{
    result->bits = (uintptr_t)process_realloc((void *)(uintptr_t)args[1].bits, block_size(args[2]));
    return true;
}

BUILTIN(free_memory)
{
    process_free((void *)(uintptr_t)args[1].bits);
    return true;
}

/* (Object base, long offset, long bytes, byte value) */
BUILTIN(set_memory)
{
    location_fill(t, args[1].ref, args[2].bits, args[3].bits, (uint8_t)args[4].i);
    return true;
}

/* (Object from, long fromOffset, Object to, long toOffset, long bytes) */
BUILTIN(copy_memory)
{
    location_copy(t, args[3].ref, args[4].bits, args[1].ref, args[2].bits, args[5].bits);
    return true;
}

/* The same, and then long elementBytes. */
BUILTIN(copy_swap_memory)
{
    location_copy_swapping(t, args[3].ref, args[4].bits, args[1].ref, args[2].bits, args[5].bits,
                           args[6].bits);
    return true;
}

/* `static_bit` is ACC_STATIC or 0. */
static const Field *field_of_kind(Thread *t, Ref reflected, unsigned static_bit)
{
    const Field *field = reflect_field_of(reflected);
    if (field && (field->access & ACC_STATIC) == static_bit)
        return field;
    throw_new(t, "java/lang/IllegalArgumentException", NULL);
    return NULL;
}

static bool offset_of_kind(Thread *t, Ref reflected, unsigned static_bit, Value *result)
{
    const Field *field = field_of_kind(t, reflected, static_bit);
    if (field)
        result->j = field->offset;
    return field != NULL;
}

BUILTIN(object_field_offset)
{
    return offset_of_kind(t, args[1].ref, 0, result);
}

BUILTIN(static_field_offset)
{
    return offset_of_kind(t, args[1].ref, ACC_STATIC, result);
}

BUILTIN(static_field_base)
{
    const Field *field = field_of_kind(t, args[1].ref, ACC_STATIC);
    if (field)
        result->ref = field->holder->mirror;
    return field != NULL;
}

BUILTIN(named_field_offset)
{
    AUTO_FREE char *text = string_to_utf8(args[2].ref);
    const Symbol *name = symbol_find(text, strlen(text));
    const Field *field = name ? class_declared_field(mirror_class(args[1].ref), name, NULL) : NULL;
    if (!field || (field->flags & FIELD_INJECTED))
        return throw_new(t, "java/lang/InternalError", "%s", text);
    result->j = field->offset;
    return true;
}

static bool check_array_class(Thread *t, const Class *class)
{
    return class_is_array(class) || throw_new(t, "java/lang/IllegalArgumentException",
                                              "%s is not an array class", class_external_name(class));
}

BUILTIN(array_base_offset)
{
    if (!check_array_class(t, mirror_class(args[1].ref)))
        return false;
    result->i = ARRAY_DATA_OFFSET;
    return true;
}

BUILTIN(array_index_scale)
{
    const Class *class = mirror_class(args[1].ref);
    if (!check_array_class(t, class))
        return false;
    result->i = 1 << class->layout.element_shift;
    return true;
}

BUILTIN(should_be_initialized)
{
    result->i = !class_is_initialized(mirror_class(args[1].ref));
    return true;
}

BUILTIN(ensure_initialized)
{
    return class_initialize(t, mirror_class(args[1].ref));
}

BUILTIN(allocate_instance)
{
    if (!args[1].ref)
        return throw_null_pointer(t);
    Class *class = mirror_class(args[1].ref);
    if (!class_prepare_instantiation(t, class, "java/lang/InstantiationException"))
        return false;
    result->ref = object_new(t, class);
    return result->ref != REF_NULL;
}

/* (String name, byte[] bytes, int offset, int length, ClassLoader loader, ProtectionDomain domain) */
BUILTIN(define_class)
{
    int32_t offset = args[3].i;
    int32_t length = args[4].i;
    if (!args[2].ref)
        return throw_null_pointer(t);
    if (offset < 0 || length < 0 || offset > array_length(args[2].ref) - length)
        return throw_new(t, "java/lang/ArrayIndexOutOfBoundsException", NULL);
    AUTO_FREE uint8_t *bytes = xmalloc((size_t)length + 1);
    memcpy(bytes, (uint8_t *)array_data(args[2].ref) + offset, (size_t)length);
    AUTO_FREE char *name = args[1].ref ? string_to_utf8(args[1].ref) : NULL;
    for (char *p = name; p && *p; p++)
        if (*p == '.')
            *p = '/';
    ClassDefinition definition = {
        .loader = loader_from_object(t, args[5].ref),
        .name = name,
        .bytes = bytes,
        .length = (size_t)length,
        .protection_domain = &args[6].ref,
    };
    const Class *class = loader_define(t, &definition);
    if (class)
        result->ref = class->mirror;
    return class != NULL;
}

BUILTIN(throw_exception)
{
    if (!args[1].ref)
        return throw_null_pointer(t);
    t->exception = args[1].ref;
    return false;
}

BUILTIN(park)
{
    thread_park(t, args[1].i, args[2].j);
    return true;
}

BUILTIN(unpark)
{
    if (args[1].ref)
        thread_unpark(t, args[1].ref);
    return true;
}

/* (double[] averages, int count) */
BUILTIN(load_average)
{
    result->i = getloadavg(array_data(args[1].ref), args[2].i);
    return true;
}

BUILTIN(uncompressed_object)
{
    return throw_unimplemented(t, "Unsafe.getUncompressedObject");
}

/* Java refuses to get this far, since the size of a cache line to flush is given as 0. */
BUILTIN(write_back)
{
    return throw_unimplemented(t, "Unsafe.writebackMemory");
}

const BuiltinEntry unsafe_builtins[] = {
    {UNSAFE, "registerNatives", NULL, builtin_no_work},
    {UNSAFE, "allocateMemory0", NULL, allocate_memory},
    {UNSAFE, "reallocateMemory0", NULL, reallocate_memory},
    {UNSAFE, "freeMemory0", NULL, free_memory},
    {UNSAFE, "setMemory0", NULL, set_memory},
    {UNSAFE, "copyMemory0", NULL, copy_memory},
    {UNSAFE, "copySwapMemory0", NULL, copy_swap_memory},
    {UNSAFE, "objectFieldOffset0", NULL, object_field_offset},
    {UNSAFE, "objectFieldOffset1", NULL, named_field_offset},
    {UNSAFE, "staticFieldOffset0", NULL, static_field_offset},
    {UNSAFE, "staticFieldBase0", NULL, static_field_base},
    {UNSAFE, "arrayBaseOffset0", NULL, array_base_offset},
    {UNSAFE, "arrayIndexScale0", NULL, array_index_scale},
    {UNSAFE, "shouldBeInitialized0", NULL, should_be_initialized},
    {UNSAFE, "ensureClassInitialized0", NULL, ensure_initialized},
    {UNSAFE, "allocateInstance", NULL, allocate_instance},
    {UNSAFE, "defineClass0", NULL, define_class},
    {UNSAFE, "throwException", NULL, throw_exception},
    {UNSAFE, "park", NULL, park},
    {UNSAFE, "unpark", NULL, unpark},
    {UNSAFE, "getLoadAverage0", NULL, load_average},
    {UNSAFE, "getUncompressedObject", NULL, uncompressed_object},
    {UNSAFE, "writeback0", NULL, write_back},
    {UNSAFE, "writebackPreSync0", NULL, write_back},
    {UNSAFE, "writebackPostSync0", NULL, write_back},
    {0},
};
