/* What the host needs to free its own records of dead objects, such as classes. */
#pragma once

#include "gc/mutator.h"
#include "gc/ref.h"

/* A pinned object of at most this size is born old, so only a major can find it dead. */
#define GC_OLD_PINNED_BYTES ((size_t)32 << 10)

/* Starts a major soon, and does not wait for it. From any thread. */
void gc_request_major(void);

/* The rest is for gc_host_unload alone. */

typedef enum {
    GC_FATE_LIVE,
    GC_FATE_LINGERING, /* It survives, but only through a finalizable or lingering object. */
    GC_FATE_DEAD,
} GcFate;

/* `ref` is current. */
GcFate gc_fate(Ref ref);
/* Calls `action` while no mutator runs. Only it may call gc_visit_mutators. */
void gc_pause_for_unloading(void (*action)(void *context), void *context);
void gc_visit_mutators(void (*visit)(Mutator *m));
