/* The heap's address range, page by page. Regions are cut from its bottom, and return only when large objects
 * lack addresses; runs for those come from its top. A freed run stays resident, because zeroing it costs far
 * less than faults. */
#pragma once

#include "gc/memory/heap.h"

void pages_init(void);
size_t pages_round_up(size_t size_bytes);

/* The first word of the region that would be taken next, or null if there is none. */
Ref pages_next_region_locked(void);
/* Takes that region, which is zeroed. */
Ref pages_take_region_locked(void);
/* Undoes that. A region that is not `resident` is zero. */
void pages_free_region_locked(Ref region, bool resident);

/* Returns a run of `size_bytes`, which is whole pages, or null. The parts that need zeroing are appended
 * to `dirty`. */
Ref pages_take_run_locked(size_t size_bytes, ExtentList *dirty);
void pages_free_run_locked(Extent run);

/* Gives some resident free pages back to the system. Returns false if there are none. */
bool pages_release_idle_locked(void);
/* Gives `extent` back to the system. It reads as zeros afterwards. */
void pages_release(Extent extent);
/* Faults in the pages that `extent` touches with one call, which is cheaper than a trap for each. */
void pages_populate(Extent extent);
