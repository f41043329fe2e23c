/* A class's java.lang.Class object, and what hangs from it.
 *
 * A mirror is a pinned GC_EXTENDED object: the ExtendedHeader, the Class pointer, the fields of
 * java.lang.Class, the static references, the other statics. */
#pragma once

#include "runtime/object.h"

#define MIRROR_CLASS_OFFSET 16
#define MIRROR_FIELDS_OFFSET 24

static inline Class *mirror_class(Ref mirror)
{
    return OBJECT_FIELD(Class *, mirror, MIRROR_CLASS_OFFSET);
}

/* Stores `*value` in a new heap slot that never moves and lives as long as `class`, so that code can name it.
 * Read it with gc_load. Throws OutOfMemoryError. */
MUST_USE RefSlot *mirror_keep(Thread *t, Class *class, Handle value);
