/* Local, global and weak global references.
 *
 * A jobject is the address of a root, with its kind in the two low bits. A local one is an entry of the
 * handle stack, an argument slot of a native method's frame, or a class's own record of its mirror. */
#pragma once

#include "vm/native/env.h"

enum {
    JOBJECT_LOCAL = 0,
    JOBJECT_GLOBAL = 1,
    JOBJECT_WEAK = 2,
    JOBJECT_TAG_MASK = 3,
};

static inline unsigned jobject_tag(jobject object)
{
    return (uintptr_t)object & JOBJECT_TAG_MASK;
}

static inline RefSlot *jobject_root(jobject object)
{
    return (RefSlot *)((char *)object - jobject_tag(object));
}

static inline jobject jobject_tagged(RefSlot *root, unsigned tag)
{
    return (jobject)((char *)root + tag);
}
