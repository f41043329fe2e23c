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

/* Stores `*value` in a new heap slot that never moves and lives as long as `class`, so that code can name it.
 * Read it with gc_load. Throws OutOfMemoryError. */
MUST_USE RefSlot *mirror_keep(Thread *t, Class *class, Handle value);
/* A pinned Object[], or null if the heap is full. Throws nothing, but may collect. */
MUST_USE Ref mirror_new_constants(Thread *t, int32_t length);

/* For a class that something names weakly: its mirror, which is then kept as any other reference is, or null
 * if the class is about to be unloaded. Does not collect. */
static inline Ref mirror_if_alive(Thread *t, const Class *class)
{
    RefSlot weak = {class->mirror};
    return gc_load_weak(&t->mutator, &weak);
}

/* Only while classes are being unloaded. */
static inline GcFate class_fate(const Class *class)
{
    return class_is_mortal(class) ? gc_fate(class->mirror) : GC_FATE_LIVE;
}
