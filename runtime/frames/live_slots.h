/* Which slots of a frame are live at each site, and which of those hold references. vm/decode/liveness.c
 * computes it. Nothing here collects, and a Liveness never changes.
 *
 *     for (LiveWalk walk = live_refs_at(code, pc); live_walk_next(&walk);)
 *         visit(&fp[walk.slot].ref);
 */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/upcalls.h"

#define LIVE_LEAF_SLOTS 32

/* A binary tree of the height that its Liveness gives, or 0 if it is empty. A leaf has a bit for each live
 * slot in its low half, and for each reference in its high half. Above that, the low half is the index of a
 * LivePair and the high half counts the bits in the leaves. Sets share equal subtrees, so a site takes memory
 * only for what it changes. Most frames fit in one leaf. */
typedef uint64_t LiveSet;

typedef struct {
    LiveSet halves[2];
} LivePair;

typedef struct {
    LiveSet before; /* May be read from the site on. */
    LiveSet across; /* Needed once the site has begun, its result aside. */
    LiveSet thrown; /* Needed by its exception handlers. Optimised code has none. */
} SiteLiveness;

/* One block of the C heap. */
typedef struct Liveness {
    uint32_t height, leaf_count;
    const LivePair *pairs;
    SiteLiveness sites[];
} Liveness;

static inline LiveSet live_leaf(const LivePair *pairs, uint32_t height, LiveSet set, uint32_t leaf)
{
    while (height-- > 0 && set)
        set = pairs[(uint32_t)set].halves[leaf >> height & 1];
    return set;
}

static inline bool slot_is_live(const Liveness *liveness, LiveSet set, uint32_t slot)
{
    return live_leaf(liveness->pairs, liveness->height, set, slot / LIVE_LEAF_SLOTS) >>
               slot % LIVE_LEAF_SLOTS &
           1;
}

/* Visits slots in rising order. */
typedef struct {
    uint32_t slot;
    bool is_ref;

    const Liveness *liveness;
    LiveSet set, leaf;
    uint32_t next_leaf, unvisited;
    bool only_refs;
} LiveWalk;

static inline LiveWalk live_slots(const Liveness *liveness, LiveSet set)
{
    return (LiveWalk){.liveness = liveness, .set = set};
}

/* The references of a frame of a method's code that stands at `pc`. */
static inline LiveWalk live_refs_at(Code *code, const uint8_t *pc)
{
    const Liveness *liveness = engine_liveness(code);
    uint32_t offset = (uint32_t)(pc - code->instructions);
    uint32_t site = code_first_site(code, offset);
    bool at_start = site < code->site_count && code->sites[site].offset == offset;
    LiveSet set = at_start ? liveness->sites[site].before : liveness->sites[site - 1].across;
    return (LiveWalk){.liveness = liveness, .set = set, .only_refs = true};
}

static inline bool live_walk_next(LiveWalk *walk)
{
    while (!walk->unvisited) {
        if (walk->next_leaf == walk->liveness->leaf_count)
            return false;
        walk->leaf = live_leaf(walk->liveness->pairs, walk->liveness->height, walk->set, walk->next_leaf++);
        walk->unvisited = (uint32_t)(walk->only_refs ? walk->leaf >> LIVE_LEAF_SLOTS : walk->leaf);
    }
    uint32_t bit = (uint32_t)__builtin_ctz(walk->unvisited);
    walk->unvisited &= walk->unvisited - 1;
    walk->slot = (walk->next_leaf - 1) * LIVE_LEAF_SLOTS + bit;
    walk->is_ref = walk->leaf >> (LIVE_LEAF_SLOTS + bit) & 1;
    return true;
}
