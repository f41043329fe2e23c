/* Regions, each known by the Ref of its first word, and the young one that mutators are filling.
 *
 * Invariant: a free region has no marks. */
#pragma once

#include "gc/memory/heap.h"

typedef struct {
    Extent extent;
    bool zeroed; /* And not yet resident. */
} Memory;

/* Takes a free region, unless that would leave more than `limit_bytes` in use. */
MUST_USE bool region_take_locked(uint8_t age, size_t limit_bytes, Memory *region);
/* Frees a region that has no marks. Passing its other name makes that the current one. */
void region_free(Ref region);
void region_set_age(Ref region, uint8_t age);
void region_clear_marks(Ref region);
/* Adds a resident region to the free ones, dropping the lock meanwhile. Returns false if there is none to
 * add. */
bool region_prefault_locked(void);
bool region_has_idle_locked(void);
/* Gives a long-idle region back to the system, dropping the lock meanwhile. Returns false if there is none.
 */
bool region_release_idle_locked(void);

/* These make long runs of addresses free for large objects. */

/* Gives up the addresses of all free regions. None of their names may be stale. */
void region_yield_addresses_locked(void);
/* Puts the free regions in the order that region_take_lowest_locked needs. */
void region_sort_free_locked(void);
/* Like region_take_locked, for an old region. */
MUST_USE bool region_take_lowest_locked(size_t limit_bytes, Memory *region);

/* Takes from `least_words` to `most_words` of young memory. */
MUST_USE bool region_take_young_locked(uint32_t least_words, uint32_t most_words, Memory *memory);
/* What is left of the young region being filled. */
size_t region_unused_bytes_locked(void);
/* In the stop at mark start: exchanges the list of young regions for `empty`. */
void region_condemn_young_locked(RefList *empty);

static inline Extent region_extent(Ref region)
{
    return (Extent){region, REGION_WORDS};
}
