/* Walks a Java stack as a program sees it, innermost frame first: native and hidden methods are included, and
 * inlined methods appear as if called. Nothing here collects. A walk of one's own stack stays valid across
 * collections and calls, for as long as its frames are there. */
#pragma once

#include "gc/host.h"
#include "runtime/thread.h"

typedef struct {
    Method *method;
    uint32_t bci; /* 0 in a native method. */

    /* Private. */
    const struct Scope *scope;
    const Value *slots;
    const uint8_t *pc; /* Of the next frame, and so is `fp`. */
    Value *fp;
} StackWalk;

/* `thread` is the caller, or is stopped. Use as: for (StackWalk w = stack_walk_begin(t);
 * stack_walk_next(&w);) */
StackWalk stack_walk_begin(const Thread *thread);
bool stack_walk_next(StackWalk *walk);

/* An argument of the current frame, which must be one of AccessController.executePrivileged: the engine keeps
 * that method's `context` and `caller` in place. */
Value stack_walk_argument(const StackWalk *walk, unsigned index);

/* Visits the live references in all of a thread's frames. */
void stack_visit_roots(Thread *thread, GcRootVisitor visit, void *context);
