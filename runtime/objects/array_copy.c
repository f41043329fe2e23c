/* System.arraycopy. A long copy goes in slices with a poll between them, so that it holds up no stop. */
#include "runtime/base/elements.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/object.h"

#define SLICE_BYTES ((int32_t)128 << 10)

#define STORE_ERROR "java/lang/ArrayStoreException"
#define BOUNDS_ERROR "java/lang/ArrayIndexOutOfBoundsException"

static const char *element_kind(const Class *array_class)
{
    return array_class->component->primitive ? array_class->component->name->text : "object array";
}

static COLD bool throw_bad_types(Thread *t, const Class *from, const Class *to)
{
    if (!class_is_array(from))
        return throw_new(t, STORE_ERROR, "arraycopy: source type %s is not an array",
                         class_external_name(from));
    if (!class_is_array(to))
        return throw_new(t, STORE_ERROR, "arraycopy: destination type %s is not an array",
                         class_external_name(to));
    return throw_new(t, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                     element_kind(from), element_kind(to));
}

static COLD bool throw_bad_index(Thread *t, const char *which, int64_t index, Ref array)
{
    return throw_new(t, BOUNDS_ERROR, "arraycopy: %s index %lld out of bounds for %s[%d]", which,
                     (long long)index, element_kind(object_class(array)), array_length(array));
}

static COLD bool throw_bad_range(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index,
                                 int32_t count)
{
    if (from_index < 0)
        return throw_bad_index(t, "source", from_index, from);
    if (to_index < 0)
        return throw_bad_index(t, "destination", to_index, to);
    if (count < 0)
        return throw_new(t, BOUNDS_ERROR, "arraycopy: length %d is negative", count);
    if (count > array_length(from) - from_index)
        return throw_bad_index(t, "last source", (int64_t)from_index + count, from);
    return throw_bad_index(t, "last destination", (int64_t)to_index + count, to);
}

static COLD bool throw_bad_element(Thread *t, const Class *from, const Class *to)
{
    if (!class_is_subtype(to, from))
        return throw_new(t, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                         class_external_name(from), class_external_name(to));
    return throw_new(
        t, STORE_ERROR,
        "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of "
        "the destination array, %s",
        class_external_name(from), class_external_name(to));
}

/* Copies elements until one is not an instance of `wanted`, and returns how many that were. */
static int32_t take_instances(RefSlot *taken, RefSlot *elements, int32_t count, const Class *wanted)
{
    uint32_t accepted = class_id(wanted); /* The last class to pass, which the next element often shares. */
    uint8_t *heap = gc_heap_base;
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++) {
        Ref element = gc_load_in(heap, &elements[i]);
        if (element && unlikely(((ObjectHeader *)gc_address_in(heap, element))->class_id != accepted)) {
            if (!class_is_subtype(object_class(element), wanted))
                return i;
            accepted = object_header(element)->class_id;
        }
        gc_store_fresh(&taken[i], element);
    }
    return count;
}

/* The arrays' classes differ, so they do not overlap. Another thread may be changing the source, so the
 * elements are stored from the copy that was checked. */
static NOINLINE bool copy_checking_types(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index,
                                         int32_t count)
{
    const Class *wanted = object_class(to)->component;
    RefSlot taken[GC_SLICE_SLOTS];
    int32_t accepted = take_instances(taken, array_slot(from, from_index), count, wanted);
    gc_copy_slots(&t->mutator, array_slot(to, to_index), taken, (size_t)accepted);
    return accepted == count || throw_bad_element(t, object_class(from)->component, wanted);
}

static ALWAYS_INLINE bool copy_slice(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index,
                                     int32_t count)
{
    const Class *from_class = object_class(from), *to_class = object_class(to);
    if (from_class->layout.kind == GC_PRIMITIVE_ARRAY) {
        unsigned shift = from_class->layout.element_shift;
        uint8_t *target = (uint8_t *)array_data(to) + ((size_t)to_index << shift);
        const uint8_t *source = (uint8_t *)array_data(from) + ((size_t)from_index << shift);
        if (shift == 0)
            memmove(target, source, (size_t)count);
        else
            elements_move_even(target, source, (size_t)count << shift);
    } else if (from_class == to_class || class_is_subtype(from_class, to_class)) {
        gc_copy_slots(&t->mutator, array_slot(to, to_index), array_slot(from, from_index), (size_t)count);
    } else {
        return copy_checking_types(t, from, from_index, to, to_index, count);
    }
    return true;
}

static int32_t slice_length(const Class *array_class)
{
    const GcLayout *layout = &array_class->layout;
    return layout->kind == GC_REF_ARRAY ? GC_SLICE_SLOTS : SLICE_BYTES >> layout->element_shift;
}

static NOINLINE bool copy_in_slices(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index,
                                    int32_t count)
{
    HANDLE_SCOPE(t);
    Handle source = handle_new(t, from), destination = handle_new(t, to);
    int32_t slice = slice_length(object_class(from));
    bool backward = from == to && from_index < to_index;
    for (int32_t left = count; left > 0;) {
        int32_t length = left < slice ? left : slice;
        int32_t start = backward ? left - length : count - left;
        if (!copy_slice(t, *source, from_index + start, *destination, to_index + start, length))
            return false;
        left -= length;
        thread_poll(t);
    }
    return true;
}

static ALWAYS_INLINE bool ranges_fit(Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t count)
{
    return (from_index | to_index | count) >= 0 && count <= array_length(from) - from_index &&
           count <= array_length(to) - to_index;
}

bool array_copy_quickly(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t count)
{
    if (unlikely(!from || !to))
        return false;
    const Class *from_class = object_class(from), *to_class = object_class(to);
    if (unlikely(!class_is_array(to_class) ||
                 (from_class != to_class && !class_is_subtype(from_class, to_class)) ||
                 !ranges_fit(from, from_index, to, to_index, count) || count > slice_length(from_class)))
        return false;
    return count == 0 || copy_slice(t, from, from_index, to, to_index, count);
}

bool array_copy(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t count)
{
    if (unlikely(!from || !to))
        return throw_null_pointer(t);
    const Class *from_class = object_class(from), *to_class = object_class(to);
    bool compatible = from_class == to_class
                          ? class_is_array(from_class)
                          : from_class->layout.kind == GC_REF_ARRAY && to_class->layout.kind == GC_REF_ARRAY;
    if (unlikely(!compatible))
        return throw_bad_types(t, from_class, to_class);
    if (unlikely(!ranges_fit(from, from_index, to, to_index, count)))
        return throw_bad_range(t, from, from_index, to, to_index, count);
    if (unlikely(count > GC_SLICE_SLOTS))
        return copy_in_slices(t, from, from_index, to, to_index, count);
    return count == 0 || copy_slice(t, from, from_index, to, to_index, count);
}
