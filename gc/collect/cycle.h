/* One collection, as the steps that the collector's thread takes in this order while mutators run. */
#pragma once

#include "gc/memory/heap.h"

/* Stops the world to take the snapshot, and marks the mutators' roots. */
void cycle_start_marking(CycleKind kind);
/* Marks from the other roots, then stops the world until it finds nothing left to mark. */
void cycle_finish_marking(void);
/* Clears dead referents and weak roots. */
void cycle_clear(void);
/* Retires the last cycle's names, frees what is wholly dead and picks the regions to evacuate. */
void cycle_reclaim(void);
/* Plans a round of compaction, which compact_flip and cycle_copy carry out. False when there is none. */
bool cycle_plan(void);
void cycle_copy(void);
/* Returns the bytes that are live, after a major, or that survived, after a minor. */
size_t cycle_end(void);

/* The card states that may hide a young or stale reference from the next minor. */
uint8_t cycle_remembered_card_states(void);
