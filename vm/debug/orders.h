/* What agents have asked of a thread's frames, and the thread has yet to do. Frames are named by their
 * heights (frame.h). It is guarded as its Watch is, and nothing here collects. */
#pragma once

#include "runtime/classes/code.h"
#include "vm/jvmti/watch.h"

typedef struct {
    Value primitive;
    RefSlot *root; /* Null for a primitive. */
} KeptValue;

/* For a slot of a first-level frame that does not exist yet. */
typedef struct {
    uint32_t height, slot;
    KeptValue value;
} DeferredWrite;

typedef VECTOR(DeferredWrite) DeferredWrites;

typedef struct {
    const Environment *environment;
    uint32_t height;
    Code *code;
} AwaitedFrame;

typedef enum {
    DEPARTURE_NONE,
    DEPARTURE_RETURN,
    DEPARTURE_POP,
    DEPARTURE_POPPED, /* The caller is still inside its call. */
} Departure;

typedef struct Orders {
    VECTOR(AwaitedFrame) awaited;
    DeferredWrites locals; /* Of optimised frames, which exit before they run on. */

    Departure departure;
    uint32_t departure_height;
    KeptValue result;
    /* What a popped frame had made of its arguments, and the frame that is about to call it again. */
    DeferredWrites arguments;
    const Symbol *callee; /* Its descriptor. Only compared. */
    const Value *caller_fp;
} Orders;

/* Null if the thread that `t` runs has none. */
static inline Orders *orders_of(const Thread *t)
{
    return t->watch ? t->watch->orders : NULL;
}

Orders *orders_open(Watch *watch);
/* Frees them if none is left. */
void orders_tidy(Watch *watch);

KeptValue value_keep(Thread *t, Value value, bool is_ref);
Value value_read(KeptValue kept);
/* Reads it for the last time. */
Value value_release(Thread *t, KeptValue *kept);
void writes_release(Thread *t, DeferredWrites *writes);
