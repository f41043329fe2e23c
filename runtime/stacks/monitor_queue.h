/* The threads that are queued on objects, in a table keyed by identity hash. Private to runtime. */
#pragma once

#include "runtime/stacks/thread.h"

typedef enum {
    QUEUE_WAITING,  /* In Object.wait. */
    QUEUE_ENTERING, /* Blocked on the lock. */
    /* In no queue. */
    QUEUE_WOKEN,
    QUEUE_WOKEN_BEFORE_OTHERS,
} QueueState;

/* A thread's place in a queue. It changes only under the lock of the object's bucket. */
typedef struct Waiter {
    struct Waiter *previous, *next;
    RefSlot *object; /* A global root. */
    uint32_t hash;
    _Atomic uint8_t state;
    Thread *thread; /* Null for a virtual thread that has left its carrier. */
} Waiter;

typedef struct Bucket Bucket;

/* Its holder is running and does not poll. */
Bucket *bucket_lock(uint32_t hash);
void bucket_unlock(Bucket *bucket);

/* To the end of the queue that `state` names. Virtual and platform threads enter from separate queues. */
void bucket_add(Bucket *bucket, Waiter *waiter, QueueState state);
/* Leaves its state as it is. */
void bucket_remove(Bucket *bucket, Waiter *waiter);

/* The first that is queued on `object`, or null. */
Waiter *bucket_first_waiting(Bucket *bucket, Ref object, uint32_t hash);
Waiter *bucket_first_entering(Bucket *bucket, Ref object, uint32_t hash, bool is_virtual);
/* The next in its queue that is queued on the same object, or null. */
Waiter *waiter_next(const Waiter *waiter);
