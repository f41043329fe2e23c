/* A thread's list of the objects whose locks it holds (LockStack). Nothing here takes or releases a lock, and
 * nothing collects. */
#pragma once

#include "runtime/stacks/thread.h"

/* Adds an entry, for a lock that has been taken. */
void lock_stack_push(Thread *t, Ref object);

/* The newest entry for `object` on the lock stack, or null. */
static inline Ref *lock_stack_find(Thread *t, Ref object)
{
    for (Ref *entry = t->locks.top - 1; entry >= t->locks.base; entry--)
        if (*entry == object)
            return entry;
    return NULL;
}

/* The same search in the stack of a thread that may be running, so the answer may be out of date. */
bool lock_stack_seems_to_hold(Thread *other, Ref object);
