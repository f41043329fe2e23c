/* One thread at a time changes a class, from reading its file to installing the new one. */
#pragma once

#include "runtime/stacks/thread.h"

typedef struct ClassLocks {
    const Thread *owner;
    Class *const *classes;
    uint32_t count;
    struct ClassLocks *next;
} ClassLocks;

/* Waits until it can have all of them. A transformer may lock again what its own thread holds. May collect.
 */
void class_locks_take(Thread *t, ClassLocks *locks, Class *const *classes, uint32_t count);
void class_locks_release(ClassLocks *locks);
