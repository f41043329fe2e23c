/* Members of the JDK's cryptographic classes. Those change even between updates of one release, so a member
 * that is missing reads as null, and its intrinsic declines. So does any member of a null object.
 *
 * Each use remembers what it found, so all its objects must be instances of the class that declares the
 * field. */
#pragma once

#include "vm/jdk/intrinsics/leaf.h"

#define MEMBER_ADDRESS(object, name, descriptor)             \
    member_address(object, name, descriptor, ({              \
                       static _Atomic uint32_t known_offset; \
                       &known_offset;                        \
                   }))

#define MEMBER_REF(object, name, descriptor) member_load(MEMBER_ADDRESS(object, name, descriptor))
/* These two are pointers, valid until the next possible collection. */
#define MEMBER_INT(object, name) ((int32_t *)MEMBER_ADDRESS(object, name, "I"))
#define MEMBER_LONG(object, name) ((int64_t *)MEMBER_ADDRESS(object, name, "J"))

#define MEMBER_MISSING UINT32_MAX

/* Of an instance field that the object's class declares or inherits, or MEMBER_MISSING. */
uint32_t member_offset(Ref object, const char *name, const char *descriptor);

static inline void *member_address(Ref object, const char *name, const char *descriptor,
                                   _Atomic uint32_t *known_offset)
{
    if (!object)
        return NULL;
    if (unlikely(!*known_offset))
        *known_offset = member_offset(object, name, descriptor);
    uint32_t offset = *known_offset;
    return offset == MEMBER_MISSING ? NULL : object_at(object, offset);
}

static inline Ref member_load(RefSlot *slot)
{
    return slot ? gc_load(slot) : REF_NULL;
}

/* Calls a method that takes no arguments. Returns null if there is none, and also if it throws. */
Ref member_call(Thread *t, Ref object, const char *name, const char *descriptor);

/* `object` if its class is exactly that boot class, else null. */
#define EXACTLY(class_name, object) member_if_class(object, KNOWN_LOADED_CLASS(class_name))

static inline Ref member_if_class(Ref object, const Class *class)
{
    return object && object_class(object) == class ? object : REF_NULL;
}

static inline bool array_has_length(Ref array, int32_t length)
{
    return array && array_length(array) == length;
}
