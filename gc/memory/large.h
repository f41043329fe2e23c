/* Large objects: each has a run of pages to itself, and moves only when another finds no addresses. */
#pragma once

#include "gc/memory/heap.h"

/* Takes a run for an object of `size_bytes`. The parts that need zeroing are appended to `dirty`. */
MUST_USE bool large_take_locked(size_t size_bytes, Extent *run, ExtentList *dirty);
/* Makes the object in `run`, whose header is written, known and young. Its mutator does not poll between
 * this call and holding it as a root. A `pinned` one never moves. */
void large_publish(Extent run, bool pinned);

/* In the stop at mark start: exchanges the list of young runs for `empty`. */
void large_condemn_young_locked(ExtentList *empty);
/* Frees the unmarked objects of `runs` and empties it; the others become old and go to `survivors`, which
 * may be the same list. */
void large_sweep(ExtentList *runs, ExtentList *survivors);

/* In a stop: moves an old object to the highest free addresses, unless it is pinned. References to it are the
 * caller's business. */
void large_move_up(Extent *run);
