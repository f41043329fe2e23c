/* Short native methods, which as leaves need no frame and no change of state. */
#include "runtime/base/elements.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "vm/jdk/intrinsics/leaf.h"
#include "vm/native/location.h"
#include "vm/process/clock.h"

/* Longer blocks go to the native method, which polls between slices. */
#define MAX_BLOCK_BYTES (256 * 1024)

LEAF(is_array, mirror)
{
    return int_result(class_is_array(mirror_class(mirror.ref)));
}

LEAF(is_primitive, mirror)
{
    return int_result(mirror_class(mirror.ref)->primitive != 0);
}

LEAF(is_interface, mirror)
{
    return int_result(class_is_interface(mirror_class(mirror.ref)));
}

LEAF(is_hidden, mirror)
{
    return int_result((mirror_class(mirror.ref)->flags & CLASS_HIDDEN) != 0);
}

/* The native method works them out at its first call. */
LEAF(get_modifiers, mirror)
{
    uint32_t known = atomic_load_explicit(&mirror_class(mirror.ref)->modifiers, memory_order_relaxed);
    return known ? int_result((int32_t)known - 1) : DECLINED;
}

LEAF(is_assignable_from, mirror, other)
{
    if (!other.ref)
        return DECLINED;
    return int_result(mirror.ref == other.ref ||
                      class_is_subtype(mirror_class(other.ref), mirror_class(mirror.ref)));
}

LEAF(get_superclass, mirror)
{
    const Class *class = mirror_class(mirror.ref);
    return ref_result(class->super && !class_is_interface(class) ? class->super->mirror : REF_NULL);
}

LEAF(get_length, array)
{
    return array.ref && class_is_array(object_class(array.ref)) ? int_result(array_length(array.ref))
                                                                : DECLINED;
}

static Value new_result(Ref object)
{
    return object ? ref_result(object) : DECLINED;
}

LEAF(new_array, component, length)
{
    /* Pairs with the store that publishes an array class. */
    const Class *class =
        component.ref ? atomic_load_explicit(&mirror_class(component.ref)->array_class, memory_order_acquire)
                      : NULL;
    return class ? new_result(array_new_quickly(thread_current(), class, length.i)) : DECLINED;
}

LEAF(allocate_instance, mirror)
{
    const Class *class = mirror.ref ? mirror_class(mirror.ref) : NULL;
    if (!class || class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class->layout.kind != GC_PLAIN ||
        !class_is_initialized(class))
        return DECLINED;
    return new_result(object_new_quickly(thread_current(), class));
}

static ALWAYS_INLINE RefSlot *referent_of(Value reference)
{
    return object_at(reference.ref, KNOWN_OFFSET("java/lang/ref/Reference", "referent"));
}

LEAF(get_referent, reference)
{
    return ref_result(gc_load_weak(&thread_current()->mutator, referent_of(reference)));
}

LEAF(refers_to, reference, object)
{
    return int_result(gc_weak_refers_to(&thread_current()->mutator, referent_of(reference), object.ref));
}

LEAF(nano_time, unused)
{
    return (Value){.j = monotonic_nanos()};
}

LEAF(current_time_millis, unused)
{
    return (Value){.j = clock_wall_nanos() / NANOS_PER_MILLI};
}

/* What Unsafe checks before it touches a block. */
static bool is_block(Ref base, int64_t offset, uint64_t size_bytes)
{
    return size_bytes <= MAX_BLOCK_BYTES &&
           (!base || (offset >= 0 && object_class(base)->layout.kind == GC_PRIMITIVE_ARRAY));
}

LEAF(copy_memory, from, from_offset, to, to_offset, size)
{
    if (!is_block(from.ref, from_offset.j, size.bits) || !is_block(to.ref, to_offset.j, size.bits))
        return DECLINED;
    if (size.bits)
        elements_move(location_address(to.ref, to_offset.bits), location_address(from.ref, from_offset.bits),
                      size.bits);
    return DONE;
}

LEAF(set_memory, base, offset, size, byte)
{
    if (!is_block(base.ref, offset.j, size.bits))
        return DECLINED;
    if (size.bits)
        location_fill_block(base.ref, offset.bits, size.bits, (uint8_t)byte.i);
    return DONE;
}

static const Intrinsic class_class[] = {
    {"isArray", "()Z", READING(is_array), .native_only = true},
    {"isPrimitive", "()Z", READING(is_primitive), .native_only = true},
    {"isInterface", "()Z", READING(is_interface), .native_only = true},
    {"isHidden", "()Z", READING(is_hidden), .native_only = true},
    {"getModifiers", "()I", READING(get_modifiers), .native_only = true},
    {"isAssignableFrom", "(Ljava/lang/Class;)Z", READING(is_assignable_from)},
    {"getSuperclass", "()Ljava/lang/Class;", READING(get_superclass)},
    {0},
};

static const Intrinsic array[] = {
    {"getLength", "(" OBJECT ")I", READING(get_length)},
    {"newArray", "(Ljava/lang/Class;I)" OBJECT, WRITING(new_array)},
    {0},
};

/* The answers of this table and the next change by themselves, so two calls must never be merged. */
static const Intrinsic reference[] = {
    {"get0", "()" OBJECT, WRITING(get_referent)},
    {"refersTo0", "(" OBJECT ")Z", WRITING(refers_to)},
    {0},
};

static const Intrinsic system_class[] = {
    {"nanoTime", "()J", WRITING(nano_time)},
    {"currentTimeMillis", "()J", WRITING(current_time_millis)},
    {0},
};

static const Intrinsic unsafe[] = {
    {"allocateInstance", "(Ljava/lang/Class;)" OBJECT, WRITING(allocate_instance), .ignores_receiver = true},
    {"copyMemory", "(" OBJECT "J" OBJECT "JJ)V", RAW_LEAF(copy_memory), .ignores_receiver = true},
    {"setMemory", "(" OBJECT "JJB)V", RAW_LEAF(set_memory), .ignores_receiver = true},
    {0},
};

const IntrinsicClass native_intrinsics[] = {
    {"java/lang/Class", class_class},
    {"java/lang/reflect/Array", array},
    {"java/lang/ref/Reference", reference},
    {"java/lang/ref/PhantomReference", reference},
    {"java/lang/System", system_class},
    {"jdk/internal/misc/Unsafe", unsafe},
    {0},
};
