/* What the reflective natives share. Those that return a Ref may collect, and where null is a valid result
 * only the pending exception tells of failure: pass them to reflect_store or reflect_return, which look. */
#pragma once

#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "vm/native/builtin.h"

#define ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"

/* Stores `value` in a field of `*object` unless making it threw. The object is read only after the value has
 * been made, so that may collect. */
static inline MUST_USE bool reflect_store(Thread *t, Handle object, uint32_t offset, Ref value)
{
    if (t->exception)
        return false;
    object_set_ref(t, *object, offset, value);
    return true;
}

/* The same for an element of `*array`. */
static inline MUST_USE bool reflect_store_element(Thread *t, Handle array, int32_t index, Ref value)
{
    if (t->exception)
        return false;
    array_set_ref(t, *array, index, value);
    return true;
}

/* Ends a builtin with `value`, or with the exception that making it threw. */
static inline bool reflect_return(Thread *t, Value *result, Ref value)
{
    result->ref = value;
    return !t->exception;
}

/* Null for null. */
static inline Ref reflect_mirror(const Class *class)
{
    return class ? class->mirror : REF_NULL;
}

/* These two pass on the failure to find their class, which is then null. */
MUST_USE Ref reflect_new_object(Thread *t, Class *class);
MUST_USE Ref reflect_new_array(Thread *t, Class *array_class, uint32_t length);

/* A Class[] of nulls, and one of the mirrors of `classes`. */
MUST_USE Ref reflect_new_class_array(Thread *t, uint32_t length);
MUST_USE Ref reflect_mirrors(Thread *t, Class *const *classes, uint32_t count);

/* The mirror of the type that `descriptor` starts with, as a member of `holder` names it. */
MUST_USE Ref reflect_member_type(Thread *t, const Class *holder, const char *descriptor);

/* The interned string; null for null. */
MUST_USE Ref reflect_intern(Thread *t, const Symbol *symbol);
/* A new string of a Utf8 entry. */
MUST_USE Ref reflect_pool_string(Thread *t, const Class *class, uint32_t index);
/* Class.getName */
MUST_USE Ref reflect_class_name(Thread *t, const Class *class);

/* class_newest, held until the handle scope ends. Does not collect. */
Class *reflect_newest(Thread *t, const Class *class);

/* From a table of attributes of `class`: one that holds annotations as a byte[], and the Signature. Null if
 * absent. */
MUST_USE Ref reflect_attribute_bytes(Thread *t, const Class *class, const uint8_t *attributes,
                                     const char *name);
MUST_USE Ref reflect_signature(Thread *t, const Class *class, const uint8_t *attributes);
MUST_USE Ref reflect_annotations(Thread *t, const Class *class, const uint8_t *attributes);
MUST_USE Ref reflect_type_annotations(Thread *t, const Class *class, const uint8_t *attributes);

/* Throws IllegalArgumentException unless the entry at `index` has one of `tags`, a set of 1 << PoolTag. */
MUST_USE bool reflect_check_pool_entry(Thread *t, const Class *class, int32_t index, uint32_t tags);

/* An identity or widening primitive conversion (JLS 5.1.2). Throws IllegalArgumentException if there is none,
 * as for a `from` of TYPE_REF, and collects only then. */
MUST_USE bool reflect_widen(Thread *t, Value *value, BasicType from, BasicType to);
bool reflect_throw_type_mismatch(Thread *t) COLD;

static inline Ref reflect_protection_domain(const Class *class)
{
    return object_get_ref(class->mirror, release_protection_domain_offset());
}
