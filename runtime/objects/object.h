/* Objects and arrays: their fields, their creation, their identity. */
#pragma once

#include "gc/barrier.h"
#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread.h"

#define ARRAY_DATA_OFFSET 16

static inline ObjectHeader *object_header(Ref object)
{
    return gc_address(object);
}

static inline Class *object_class(Ref object)
{
    return class_from_id(object_header(object)->class_id);
}

/* False for null. */
static inline bool object_is_instance(Ref object, const Class *class)
{
    return object && class_is_subtype(object_class(object), class);
}

/* Valid until the next possible collection. */
static inline void *object_at(Ref object, size_t offset)
{
    return (uint8_t *)gc_address(object) + offset;
}

/* A primitive field, as an lvalue. */
#define OBJECT_FIELD(Type, object, offset) (*(Type *)object_at(object, offset))

static inline Ref object_get_ref(Ref object, size_t offset)
{
    return gc_load(object_at(object, offset));
}

/* C leaves the order of arguments open, so none of them may be a call that collects. */
static inline void object_set_ref(Thread *t, Ref object, size_t offset, Ref value)
{
    gc_store(&t->mutator, object_at(object, offset), value);
}

/* Any field or element. A reference goes through the barrier; a boolean is stored as its lowest bit. */
Value object_get(Ref object, size_t offset, BasicType type);
void object_set(Thread *t, Ref object, size_t offset, BasicType type, Value value);

static inline int32_t array_length(Ref array)
{
    return (int32_t)((ArrayHeader *)gc_address(array))->length;
}

static inline void *array_data(Ref array)
{
    return object_at(array, ARRAY_DATA_OFFSET);
}

static inline RefSlot *array_slot(Ref array, int32_t index)
{
    return (RefSlot *)array_data(array) + index;
}

/* Neither checks the index or the type. */
static inline Ref array_get_ref(Ref array, int32_t index)
{
    return gc_load(array_slot(array, index));
}

static inline void array_set_ref(Thread *t, Ref array, int32_t index, Ref value)
{
    gc_store(&t->mutator, array_slot(array, index), value);
}

/* Allocates only: the caller has seen to it that the class is concrete and initialised. The constructor of
 * Object registers a finalizer. */
MUST_USE Ref object_new(Thread *t, Class *class);
/* Throws NegativeArraySizeException and OutOfMemoryError. */
MUST_USE Ref array_new(Thread *t, Class *array_class, int32_t length);
MUST_USE Ref array_new_primitive(Thread *t, BasicType element, int32_t length);
/* These two take from the thread's buffer or return null, and neither collect nor throw. */
MUST_USE Ref object_new_quickly(Thread *t, const Class *class);
MUST_USE Ref array_new_quickly(Thread *t, const Class *array_class, int32_t length);
/* A byte[] holding a copy of `bytes`, which lie outside the heap. */
MUST_USE Ref array_from_bytes(Thread *t, const void *bytes, int32_t length);
/* As multianewarray. */
MUST_USE Ref array_new_multi(Thread *t, Class *array_class, const int32_t *lengths, unsigned count);
/* System.arraycopy, with all its checks and messages. */
MUST_USE bool array_copy(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t count);

/* Object.clone */
MUST_USE Ref object_clone(Thread *t, Ref object);
/* The common cases of those two, which neither throw nor poll. False or null means that nothing was done. */
bool array_copy_quickly(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t count);
Ref object_clone_quickly(Thread *t, Ref object);
MUST_USE bool object_register_finalizer(Thread *t, Ref object);

/* The status word is `hash << OBJECT_HASH_SHIFT | lock state`; the hash is 0 until first asked for. */
#define OBJECT_HASH_SHIFT 2
/* Never 0. Does not collect. */
int32_t object_identity_hash(Thread *t, Ref object);

/* The wrapper object of a primitive value; a new one, as reflection returns. */
MUST_USE Ref box_new(Thread *t, BasicType type, Value value);
/* The primitive type that `object` wraps, with `*value` set; TYPE_REF if it is not a wrapper. Not null. */
BasicType box_open(Ref object, Value *value);
