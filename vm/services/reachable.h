/* A walk over the objects that can still be reached, while the world is stopped. It does not collect. */
#pragma once

#include "gc/mutator.h"

typedef struct ReachableWalk ReachableWalk;

/* Visits what the global roots reach. `reader` is the caller's mutator. */
ReachableWalk *reachable_begin(Mutator *reader, void (*visit)(Ref object, void *context), void *context);
/* Visits what else a mutator's roots reach, within the same stop. */
void reachable_add_roots(ReachableWalk *walk, Mutator *mutator);
/* `walk` may be null. */
void reachable_end(ReachableWalk *walk);
