/* Makes the LiveSets of one piece of code. A set never changes, and equal sets are the same number. */
#pragma once

#include "runtime/base/hash_index.h"
#include "runtime/frames/live_slots.h"

typedef struct {
    uint32_t height;
    VECTOR(LivePair) pairs;

    HashIndex pair_index;
    struct KnownResult *known_results; /* Grows with the index. */
} LiveSets;

LiveSets live_sets_begin(uint32_t slot_count);
void live_sets_release(LiveSets *sets);

typedef enum {
    LIVE_UNION,
    LIVE_DIFFERENCE,
} LiveOperation;

LiveSet live_set_combine_slow(LiveSets *sets, uint32_t height, LiveOperation operation, LiveSet a, LiveSet b);
/* The set with another leaf at that position. */
LiveSet live_set_replace_slow(LiveSets *sets, uint32_t height, LiveSet set, uint32_t position, LiveSet leaf);

static inline uint32_t live_tree_size(uint32_t height, LiveSet set)
{
    return height ? (uint32_t)(set >> 32) : (uint32_t)__builtin_popcountll(set);
}

static inline LiveSet live_set_union(LiveSets *sets, LiveSet a, LiveSet b)
{
    return likely(!sets->height) ? a | b : live_set_combine_slow(sets, sets->height, LIVE_UNION, a, b);
}

static inline LiveSet live_set_difference(LiveSets *sets, LiveSet a, LiveSet b)
{
    return live_set_combine_slow(sets, sets->height, LIVE_DIFFERENCE, a, b);
}

/* What a set says of one slot. */
#define SLOT_DEAD ((LiveSet)0)
#define SLOT_LIVE ((LiveSet)1)
#define SLOT_LIVE_REF (SLOT_LIVE | SLOT_LIVE << LIVE_LEAF_SLOTS)

static inline LiveSet live_set_get(const LiveSets *sets, LiveSet set, uint32_t slot)
{
    LiveSet leaf = live_leaf(sets->pairs.items, sets->height, set, slot / LIVE_LEAF_SLOTS);
    return leaf >> slot % LIVE_LEAF_SLOTS & SLOT_LIVE_REF;
}

static inline LiveSet live_set_change(LiveSets *sets, LiveSet set, uint32_t slot, LiveSet removed,
                                      LiveSet added)
{
    uint32_t position = slot / LIVE_LEAF_SLOTS, shift = slot % LIVE_LEAF_SLOTS;
    LiveSet old = live_leaf(sets->pairs.items, sets->height, set, position);
    LiveSet leaf = (old & ~(removed << shift)) | added << shift;
    if (likely(!sets->height))
        return leaf;
    return leaf == old ? set : live_set_replace_slow(sets, sets->height, set, position, leaf);
}

static inline LiveSet live_set_add(LiveSets *sets, LiveSet set, uint32_t slot, LiveSet state)
{
    return live_set_change(sets, set, slot, SLOT_DEAD, state);
}

static inline LiveSet live_set_remove(LiveSets *sets, LiveSet set, uint32_t slot)
{
    return live_set_change(sets, set, slot, SLOT_LIVE_REF, SLOT_DEAD);
}
