/* A class's java.lang.Class object, and what hangs from it.
 *
 * A mirror is a pinned GC_EXTENDED object: the ExtendedHeader, the Class pointer, the fields of
 * java.lang.Class, the static references, the other statics. */
#pragma once

#include "gc/unloading.h"
#include "runtime/objects/object.h"

#define MIRROR_CLASS_OFFSET 16
#define MIRROR_FIELDS_OFFSET 24

static inline Class *mirror_class(Ref mirror)
{
    return OBJECT_FIELD(Class *, mirror, MIRROR_CLASS_OFFSET);
}

/* The elements of the Object[] that owns a version of a class: see loader/redefine/versions.h. */
enum {
    VERSION_OWNER_MIRROR,
    VERSION_OWNER_CONSTANTS,
    VERSION_OWNER_NEXT_PINNED,
    VERSION_OWNER_LENGTH,
};

/* Stores `*value` in a new heap slot that never moves and lives as long as `class`, which may be a version,
 * so that code can name it. Read it with gc_load. Throws OutOfMemoryError. */
MUST_USE RefSlot *mirror_keep(Thread *t, Class *class, Handle value);
/* A pinned Object[], or null if the heap is full. Throws nothing, but may collect. */
MUST_USE Ref mirror_new_constants(Thread *t, int32_t length);

/* A pinned object that something names weakly, or null if it has been found dead. Does not collect. */
static inline Ref pinned_if_alive(Thread *t, Ref pinned)
{
    RefSlot weak = {pinned};
    return gc_load_weak(&t->mutator, &weak);
}

/* For a class that something names weakly: its mirror, which is then kept as any other reference is, or null
 * if the class is about to be unloaded. Does not collect. */
static inline Ref mirror_if_alive(Thread *t, const Class *class)
{
    return pinned_if_alive(t, class->mirror);
}

/* Only while classes are being unloaded. */
static inline GcFate class_fate(const Class *class)
{
    return class_is_mortal(class) ? gc_fate(class->mirror) : GC_FATE_LIVE;
}
