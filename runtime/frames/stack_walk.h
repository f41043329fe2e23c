/* Walks a Java stack as a program sees it, innermost frame first: native and hidden methods are included, and
 * inlined methods appear as if called. A virtual thread's stack includes its frozen frames, and ends above
 * its carrier's. Nothing here collects. A walk of one's own stack stays valid across collections and calls,
 * for as long as its frames are there. */
#pragma once

#include "gc/host.h"
#include "runtime/frames/frozen.h"
#include "runtime/stacks/thread.h"

typedef struct {
    Method *method;
    uint32_t bci;       /* 0 in a native method. */
    const Value *slots; /* Of its frame, which inlined methods share; null in a frozen frame. */
    const uint8_t *frame_pc;
    const struct Scope *scope; /* Null in first-level code. */

    /* Private. */
    const uint8_t *pc; /* Of the next frame on the stack, and so is `fp`. */
    Value *fp;
    const Mount *mount;  /* The next whose entry frame will be met. */
    Handle continuation; /* Whose frozen frames come before `pc`. */
    FrozenCursor frozen;
} StackWalk;

/* `thread` is the caller, or is stopped. Use as: for (StackWalk w = stack_walk_begin(t);
 * stack_walk_next(&w);) */
StackWalk stack_walk_begin(const Thread *thread);
/* Of the platform thread itself, beneath any virtual thread that it carries. */
StackWalk stack_walk_begin_carrier(const Thread *thread);
/* Of a continuation that cannot run meanwhile. */
StackWalk stack_walk_begin_frozen(Handle continuation);
bool stack_walk_next(StackWalk *walk);
/* Whether the current method runs in its caller's frame. */
bool stack_walk_is_inlined(const StackWalk *walk);

/* The running continuation of the virtual thread that `thread` carries, or null. */
const Mount *thread_virtual_mount(const Thread *thread);

/* Whether the class library has the VM read this method's arguments from its frames: the context of a
 * privileged action, or the bindings of scoped values. Such a method is never optimised or inlined. */
bool stack_walk_reads_arguments(const Method *method);
/* One of those arguments, of the current frame. */
Ref stack_walk_argument(const StackWalk *walk, unsigned index);

/* A live slot of the current frame. */
Value stack_walk_slot(const StackWalk *walk, uint32_t slot, bool is_ref);
void stack_walk_set_slot(Thread *t, const StackWalk *walk, uint32_t slot, bool is_ref, Value value);

/* Visits the live references in all of a thread's frames. */
void stack_visit_roots(Thread *thread, GcRootVisitor visit, void *context);
