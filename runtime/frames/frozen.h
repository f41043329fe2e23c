/* The frames that a continuation keeps on the heap.
 *
 * They lie in an int[] and an Object[] of its StackChunk, which are used as stacks, so the collector needs to
 * know nothing of them. Only live slots are kept. A frozen frame is always inside an instruction.
 *
 * A running continuation has only its top frames on the Java stack. So a switch costs no more for a deep
 * stack than for a shallow one, and the frames on the heap do not count against the stack's size. */
#pragma once

#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread.h"

#define CONTINUATION_CLASS "jdk/internal/vm/Continuation"
#define STACK_CHUNK_CLASS "jdk/internal/vm/StackChunk"

/* A continuation that has frames on a thread's Java stack. */
typedef struct Mount {
    struct Mount *outer;
    Handle continuation;
    Value *entry;         /* The entry frame beneath those frames. */
    uint32_t outer_locks; /* The entries of the lock stack that are not its own. */
    bool is_virtual;      /* It is a virtual thread's. */
} Mount;

/* A place between two frozen frames: how much of each array lies beneath it. */
typedef struct {
    uint32_t words, refs;
} FrozenCursor;

/* A continuation's StackChunk, which is null until it first yields. */
Ref frozen_chunk(Ref continuation);

/* Whether C has called Java since `t->mount` was entered, so that its frames cannot be frozen. */
bool frozen_is_pinned(const Thread *t);
/* Moves the frames from `fp` down to the entry of `t->mount` to the heap, with its locks, and leaves the
 * thread in that entry frame. The top frame is inside the instruction at `pc`. If it is pinned, returns false
 * with nothing changed; likewise, with OutOfMemoryError pending, if the heap is full. May collect. */
MUST_USE bool frozen_freeze(Thread *t, const uint8_t *pc, Value *fp);

typedef struct {
    const uint8_t *pc; /* Of the top frame. */
    Value *fp, *bottom_fp;
    const Method *bottom_method;
} Thawed;

/* The most slots that thawing this chunk may ever take on a Java stack. */
uint32_t frozen_thaw_slots(Ref chunk);
/* Moves at least one frame, and up to `count`, to the stack at or above `floor`. The caller makes them the
 * thread's before it polls. */
Thawed frozen_thaw(Thread *t, Ref chunk, Value *floor, uint32_t count);
/* Moves its locks to the thread's lock stack. Does not collect. */
void frozen_thaw_locks(Thread *t, Ref chunk);

/* Reading, which does not collect. `chunk` may be null. */

/* Above the top frame. There are no more frames when `words` is 0. */
FrozenCursor frozen_top(Ref chunk);
/* Steps beneath the next frame, and returns its pc. */
const uint8_t *frozen_next(Ref chunk, FrozenCursor *cursor);
/* A slot of the frame at `pc` that `cursor` has just stepped beneath: 0 unless it is live as that kind. */
Value frozen_slot(Ref chunk, FrozenCursor cursor, const uint8_t *pc, uint32_t slot, bool is_ref);
/* Changes such a slot, for a debugger. */
void frozen_set_slot(Thread *t, Ref chunk, FrozenCursor cursor, const uint8_t *pc, uint32_t slot, bool is_ref,
                     Value value);
/* The locks of a continuation that is not running, oldest first. */
uint32_t frozen_lock_count(Ref chunk);
Ref frozen_lock(Ref chunk, uint32_t index);
