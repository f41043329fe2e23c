#include "vm/decode/live_sets.h"

#include <stdlib.h>

#define FIRST_PAIR_COUNT 64

/* A cache, so that combining two sets costs only as much as they differ from two that were combined before.
 */
typedef struct KnownResult {
    uint16_t height, operation;
    uint32_t a, b; /* Indexes of pairs. */
    LiveSet result;
} KnownResult;

/* Results are fewer than pairs, and may be forgotten. */
#define INDEX_SLOTS_PER_KNOWN_RESULT 8

static uint32_t known_result_count(const LiveSets *sets)
{
    return sets->pair_index.capacity / INDEX_SLOTS_PER_KNOWN_RESULT;
}

static void reserve_pairs(LiveSets *sets, uint32_t count)
{
    hash_index_reserve(&sets->pair_index, count);
    free(sets->known_results);
    sets->known_results = xcalloc(known_result_count(sets), sizeof *sets->known_results);
}

/* Adds the pair if it is new. */
static uint32_t position_of(LiveSets *sets, LivePair pair)
{
    HashIndex *index = &sets->pair_index;
    uint32_t hash = hash_two(pair.halves[0], pair.halves[1]);
    for (HashProbe probe = hash_index_probe(index, hash); hash_probe_next(&probe);) {
        const LiveSet *halves = sets->pairs.items[probe.position].halves;
        if (halves[0] == pair.halves[0] && halves[1] == pair.halves[1])
            return probe.position;
    }
    if (index->count == index->capacity / 2)
        reserve_pairs(sets, 2 * index->count);
    hash_index_add(index, hash, sets->pairs.count);
    VECTOR_PUSH(&sets->pairs, pair);
    return sets->pairs.count - 1;
}

LiveSets live_sets_begin(uint32_t slot_count)
{
    LiveSets sets = {0};
    while ((uint32_t)LIVE_LEAF_SLOTS << sets.height < slot_count)
        sets.height++;
    if (sets.height) {
        VECTOR_PUSH(&sets.pairs, (LivePair){0}); /* The halves of the empty set. */
        reserve_pairs(&sets, FIRST_PAIR_COUNT);
    }
    return sets;
}

void live_sets_release(LiveSets *sets)
{
    free(sets->pairs.items);
    hash_index_free(&sets->pair_index);
    free(sets->known_results);
}

static LiveSet join_halves(LiveSets *sets, uint32_t height, LivePair pair)
{
    uint64_t size = live_tree_size(height - 1, pair.halves[0]) + live_tree_size(height - 1, pair.halves[1]);
    return size ? size << 32 | position_of(sets, pair) : 0;
}

LiveSet live_set_replace_slow(LiveSets *sets, uint32_t height, LiveSet set, uint32_t position, LiveSet leaf)
{
    if (!height)
        return leaf;
    LivePair pair = sets->pairs.items[(uint32_t)set];
    LiveSet *half = &pair.halves[position >> (height - 1) & 1];
    *half = live_set_replace_slow(sets, height - 1, *half, position, leaf);
    return join_halves(sets, height, pair);
}

static KnownResult *known_result(const LiveSets *sets, LiveSet a, LiveSet b)
{
    return &sets->known_results[hash_two(a, b) & (known_result_count(sets) - 1)];
}

LiveSet live_set_combine_slow(LiveSets *sets, uint32_t height, LiveOperation operation, LiveSet a, LiveSet b)
{
    if (!height)
        return operation == LIVE_UNION ? a | b : a & ~b;
    if (!a || !b || a == b)
        return operation == LIVE_UNION ? a | b : b ? 0 : a;
    const KnownResult *known = known_result(sets, a, b);
    if (known->height == height && known->operation == operation && known->a == (uint32_t)a &&
        known->b == (uint32_t)b)
        return known->result;
    LivePair pair = sets->pairs.items[(uint32_t)a], other = sets->pairs.items[(uint32_t)b];
    for (unsigned i = 0; i < 2; i++)
        pair.halves[i] = live_set_combine_slow(sets, height - 1, operation, pair.halves[i], other.halves[i]);
    LiveSet result = join_halves(sets, height, pair);
    *known_result(sets, a, b) = (KnownResult){(uint16_t)height, operation, (uint32_t)a, (uint32_t)b, result};
    return result;
}
