/* A walk over the objects that can still be reached, while the world is stopped. It does not collect. */
#pragma once

#include "gc/mutator.h"

/* Has a bit for every possible object, so it is valid within one stop. Only the pages over the heap in use
 * are ever touched. */
typedef struct {
    uint64_t *bits;
} SeenSet;

SeenSet seen_set_new(void);
/* False if it was there already. */
bool seen_set_add(SeenSet set, Ref object);
void seen_set_free(SeenSet set);

typedef struct ReachableWalk ReachableWalk;

/* Visits what the global roots reach, each object once. `reader` is the caller's mutator. */
ReachableWalk *reachable_begin(Mutator *reader, void (*visit)(Ref object, void *context), void *context);
/* Visits what else a mutator's roots reach, within the same stop. */
void reachable_add_roots(ReachableWalk *walk, Mutator *mutator);
/* `walk` may be null. */
void reachable_end(ReachableWalk *walk);

/* What the walk follows from a java.lang.ref.Reference: null if its referent has been found dead. */
Ref reachable_referent(Mutator *reader, Ref reference);
/* Visits the global roots that the walk starts from. */
void reachable_visit_roots(void (*visit)(RefSlot *root, void *context), void *context);
/* What an object takes in the heap. The world need not be stopped. */
size_t reachable_size_bytes(Ref object);
