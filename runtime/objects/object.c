#include "runtime/objects/object.h"

#include <string.h>

#include "gc/gc.h"
#include "runtime/objects/allocation_samples.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/trace_log.h"
#include "runtime/options/options.h"
#include "runtime/stacks/thread_record.h"

/* HotSpot's limit, which the class library's growth policies are written around. */
#define MAX_ARRAY_LENGTH (INT32_MAX - 2)
#define MAX_BUFFERED_BYTES ((size_t)1 << 20)

Value object_get(Ref object, size_t offset, BasicType type)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.i = OBJECT_FIELD(uint8_t, object, offset)};
    case TYPE_BYTE:
        return (Value){.i = OBJECT_FIELD(int8_t, object, offset)};
    case TYPE_CHAR:
        return (Value){.i = OBJECT_FIELD(uint16_t, object, offset)};
    case TYPE_SHORT:
        return (Value){.i = OBJECT_FIELD(int16_t, object, offset)};
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return (Value){.j = OBJECT_FIELD(int64_t, object, offset)};
    case TYPE_REF:
        return (Value){.ref = object_get_ref(object, offset)};
    default:
        return (Value){.i = OBJECT_FIELD(int32_t, object, offset)};
    }
}

void object_set(Thread *t, Ref object, size_t offset, BasicType type, Value value)
{
    switch (type) {
    case TYPE_BOOLEAN:
        OBJECT_FIELD(uint8_t, object, offset) = value.i & 1;
        break;
    case TYPE_BYTE:
        OBJECT_FIELD(uint8_t, object, offset) = (uint8_t)value.i;
        break;
    case TYPE_CHAR:
    case TYPE_SHORT:
        OBJECT_FIELD(uint16_t, object, offset) = (uint16_t)value.i;
        break;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        OBJECT_FIELD(int64_t, object, offset) = value.j;
        break;
    case TYPE_REF:
        object_set_ref(t, object, offset, value.ref);
        break;
    default:
        OBJECT_FIELD(int32_t, object, offset) = value.i;
    }
}

static ALWAYS_INLINE Ref traced(Thread *t, Ref object)
{
    if (unlikely(options.trace) && object)
        trace_allocation(t, object);
    return object;
}

static ALWAYS_INLINE Ref allocate_quickly(Thread *t, const Class *class, size_t size_bytes, uint32_t length)
{
    Ref object = size_bytes <= MAX_BUFFERED_BYTES ? gc_try_allocate(&t->mutator, (uint32_t)(size_bytes / 8))
                                                  : REF_NULL;
    if (likely(object)) {
        object_header(object)->class_id = class_id(class);
        if (length)
            ((ArrayHeader *)gc_address(object))->length = length;
    }
    return object;
}

static size_t array_size_bytes(const Class *array_class, int32_t length)
{
    return ALIGN_UP(ARRAY_DATA_OFFSET + ((size_t)length << array_class->layout.element_shift), 8);
}

Ref object_new_quickly(Thread *t, const Class *class)
{
    return options.trace ? REF_NULL : allocate_quickly(t, class, class->layout.size_bytes, 0);
}

Ref array_new_quickly(Thread *t, const Class *array_class, int32_t length)
{
    if (length < 0 || options.trace)
        return REF_NULL;
    return allocate_quickly(t, array_class, array_size_bytes(array_class, length), (uint32_t)length);
}

static ALWAYS_INLINE Ref allocate(Thread *t, Class *class, size_t size_bytes, uint32_t length)
{
    Ref object = allocate_quickly(t, class, size_bytes, length);
    if (likely(object))
        return traced(t, object);
    object = gc_allocate(&t->mutator, class_id(class), size_bytes, length);
    if (!object)
        throw_out_of_memory(t, "Java heap space");
    else
        object = allocation_sample(t, object, size_bytes);
    return traced(t, object);
}

Ref object_new(Thread *t, Class *class)
{
    return allocate(t, class, class->layout.size_bytes, 0);
}

static bool check_length(Thread *t, int32_t length)
{
    return likely(length >= 0) || throw_new(t, "java/lang/NegativeArraySizeException", "%d", length);
}

Ref array_new(Thread *t, Class *array_class, int32_t length)
{
    if (!check_length(t, length))
        return REF_NULL;
    if (unlikely(length > MAX_ARRAY_LENGTH)) {
        throw_out_of_memory(t, "Requested array size exceeds VM limit");
        return REF_NULL;
    }
    return allocate(t, array_class, array_size_bytes(array_class, length), (uint32_t)length);
}

static Class *primitive_array_class(BasicType element)
{
    static Class *_Atomic classes['Z' - 'B' + 1];
    /* Pairs with the store below. */
    Class *class = atomic_load_explicit(&classes[element - 'B'], memory_order_acquire);
    if (unlikely(!class)) {
        class = loader_find_boot_class(symbol_intern((char[]){'[', (char)element}, 2));
        atomic_store_explicit(&classes[element - 'B'], class, memory_order_release);
    }
    return class;
}

Ref array_new_primitive(Thread *t, BasicType element, int32_t length)
{
    return array_new(t, primitive_array_class(element), length);
}

Ref array_from_bytes(Thread *t, const void *bytes, int32_t length)
{
    Ref array = array_new_primitive(t, TYPE_BYTE, length);
    if (array && length)
        memcpy(array_data(array), bytes, (size_t)length);
    return array;
}

static Ref new_dimensions(Thread *t, Class *array_class, const int32_t *lengths, unsigned count)
{
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new(t, array_class, lengths[0]));
    if (!*array || count == 1)
        return *array;
    for (int32_t i = 0; i < lengths[0]; i++) {
        Ref element = new_dimensions(t, array_class->component, lengths + 1, count - 1);
        if (!element)
            return REF_NULL;
        array_set_ref(t, *array, i, element);
        thread_poll(t);
    }
    return *array;
}

Ref array_new_multi(Thread *t, Class *array_class, const int32_t *lengths, unsigned count)
{
    /* Even those that follow an empty dimension. */
    for (unsigned i = 0; i < count; i++)
        if (!check_length(t, lengths[i]))
            return REF_NULL;
    return new_dimensions(t, array_class, lengths, count);
}

Ref object_clone_quickly(Thread *t, Ref object)
{
    const Class *class = object_class(object);
    bool is_array = class_is_array(class);
    int32_t length = is_array ? array_length(object) : 0;
    bool is_plain = (class->flags & (CLASS_CLONEABLE | CLASS_HAS_FINALIZER)) == CLASS_CLONEABLE &&
                    class->layout.kind == GC_PLAIN;
    if (is_array ? length > GC_SLICE_SLOTS : !is_plain)
        return REF_NULL;
    size_t size_bytes = class->layout.size_bytes + ((size_t)length << class->layout.element_shift);
    Ref copy = gc_try_allocate(&t->mutator, (uint32_t)(ALIGN_UP(size_bytes, 8) / 8));
    if (!copy)
        return REF_NULL;
    object_header(copy)->class_id = class_id(class);
    if (is_array) {
        ((ArrayHeader *)object_header(copy))->length = (uint32_t)length;
        array_copy_quickly(t, object, 0, copy, 0, length);
    } else {
        gc_copy_fields(&t->mutator, copy, object);
    }
    return copy;
}

Ref object_clone(Thread *t, Ref object)
{
    HANDLE_SCOPE(t);
    Class *class = object_class(object);
    Handle original = handle_new(t, object);
    if (class_is_array(class)) {
        int32_t length = array_length(object);
        Handle copy = handle_new(t, array_new(t, class, length));
        return *copy && array_copy(t, *original, 0, *copy, 0, length) ? *copy : REF_NULL;
    }
    /* The collector treats mirrors and reference objects specially, so they have no copies. */
    if (!(class->flags & CLASS_CLONEABLE) || class->layout.kind != GC_PLAIN) {
        throw_new(t, "java/lang/CloneNotSupportedException", "%s", class_external_name(class));
        return REF_NULL;
    }
    Handle copy = handle_new(t, object_new(t, class));
    if (!*copy)
        return REF_NULL;
    gc_copy_fields(&t->mutator, *copy, *original);
    if (class->flags & CLASS_HAS_FINALIZER && !object_register_finalizer(t, *copy))
        return REF_NULL;
    return *copy;
}

bool object_register_finalizer(Thread *t, Ref object)
{
    if (options.disable_finalization)
        return true;
    HANDLE_SCOPE(t);
    Handle finalizable = handle_new(t, object);
    Method *method = KNOWN_METHOD(t, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V");
    return method && engine_invoke(t, method, &(Value){.ref = *finalizable}, NULL);
}

/* A xorshift generator. */
static uint32_t next_hash(ThreadLife *life)
{
    uint32_t state = life->hash_seed;
    do {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    } while (state >> OBJECT_HASH_SHIFT == 0);
    life->hash_seed = state;
    return state >> OBJECT_HASH_SHIFT;
}

int32_t object_identity_hash(Thread *t, Ref object)
{
    _Atomic uint32_t *word = &object_header(object)->status;
    uint32_t status = atomic_load_explicit(word, memory_order_relaxed);
    while (status >> OBJECT_HASH_SHIFT == 0) {
        uint32_t hashed = status | next_hash(t->life) << OBJECT_HASH_SHIFT;
        if (atomic_compare_exchange_weak_explicit(word, &status, hashed, memory_order_relaxed,
                                                  memory_order_relaxed))
            status = hashed;
    }
    return (int32_t)(status >> OBJECT_HASH_SHIFT);
}
