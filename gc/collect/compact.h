/* Choosing the regions to evacuate, and evacuating them in rounds. For the collector's thread, but for
 * compact_assist. */
#pragma once

#include "gc/memory/heap.h"

/* Before a major sorts out the old regions: stops filling the one that took the last survivors. */
void compact_close_destination(void);

/* Frees the empty regions of `young` and, in a major, of `old`, and picks those to evacuate. The rest end up
 * in `old`, as every destination will. Returns the bytes that are live in the regions examined. */
size_t compact_select(CycleKind kind, RefList *young, RefList *old);
/* Whether the last selection took old regions, so that any old slot may hold a stale name. */
bool compact_moves_old(void);

/* One round is these three. compact_plan returns false when there is nothing more to do. */
bool compact_plan(RefList *old);
void compact_flip(void);
void compact_copy(RefList *old);

/* Copies until about `deadline_nanos`. Returns false if there was nothing to do. */
bool compact_assist(uint64_t deadline_nanos);
