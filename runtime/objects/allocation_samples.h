/* Sampled allocation. For each listener, each byte that a thread allocates has the same chance to be picked,
 * and the object that holds it is reported. Fast paths know nothing of this: the thread's buffer is made to
 * end at the next such byte. */
#pragma once

#include "runtime/stacks/handle.h"

typedef enum {
    ALLOCATION_FOR_RECORDINGS,
    ALLOCATION_FOR_AGENTS,
    ALLOCATION_AUDIENCES,
} AllocationAudience;

/* The object is zeroed. The weights of all samples add up to about the bytes that were allocated. */
typedef void AllocationListener(Thread *t, Handle object, size_t size_bytes, size_t weight_bytes);

/* `interval_bytes` is the mean distance between picked bytes. A null listener ends the samples, though the
 * old one may still be called for a moment. A thread notices at its next slow allocation. From any thread. */
void allocation_samples_listen(AllocationAudience audience, AllocationListener *listener,
                               size_t interval_bytes);

/* Changes only the interval. */
void allocation_samples_space(AllocationAudience audience, size_t interval_bytes);

/* A bit for each audience that has a listener. */
extern _Atomic unsigned allocation_audiences;

Ref allocation_sample_slow(Thread *t, Ref object, size_t size_bytes);

/* For an object that gc_allocate has just returned. Returns it. Collects only if a listener does. */
static inline Ref allocation_sample(Thread *t, Ref object, size_t size_bytes)
{
    return likely(!atomic_load_explicit(&allocation_audiences, memory_order_relaxed))
               ? object
               : allocation_sample_slow(t, object, size_bytes);
}
