#include "vm/decode/live_sets.h"

#include <stdlib.h>

#define FIRST_CAPACITY 128

/* A cache, so that combining two sets costs only as much as they differ from two that were combined before.
 */
typedef struct KnownResult {
    uint16_t height, operation;
    uint32_t a, b; /* Indexes of pairs. */
    LiveSet result;
} KnownResult;

/* Results are fewer than pairs, and may be forgotten. */
#define PAIRS_PER_KNOWN_RESULT 8

static uint32_t hash_two(uint64_t a, uint64_t b)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t mixed = (a ^ a >> 29) * golden_ratio + b;
    return (uint32_t)((mixed ^ mixed >> 32) * golden_ratio >> 32);
}

/* The entry that names the pair, or else the empty one where it belongs. */
static uint32_t *find_pair(const LiveSets *sets, LivePair pair)
{
    for (uint32_t at = hash_two(pair.halves[0], pair.halves[1]);; at++) {
        uint32_t *entry = &sets->pair_table[at & (sets->capacity - 1)];
        const LiveSet *halves = sets->pairs.items[*entry].halves;
        if (!*entry || (halves[0] == pair.halves[0] && halves[1] == pair.halves[1]))
            return entry;
    }
}

static void resize_tables(LiveSets *sets, uint32_t capacity)
{
    free(sets->pair_table);
    free(sets->known_results);
    sets->capacity = capacity;
    sets->pair_table = xcalloc(capacity, sizeof *sets->pair_table);
    sets->known_results = xcalloc(capacity / PAIRS_PER_KNOWN_RESULT, sizeof *sets->known_results);
    for (uint32_t i = 1; i < sets->pairs.count; i++)
        *find_pair(sets, sets->pairs.items[i]) = i;
}

LiveSets live_sets_begin(uint32_t slot_count)
{
    LiveSets sets = {0};
    while ((uint32_t)LIVE_LEAF_SLOTS << sets.height < slot_count)
        sets.height++;
    if (sets.height) {
        VECTOR_PUSH(&sets.pairs, (LivePair){0}); /* The halves of the empty set. */
        resize_tables(&sets, FIRST_CAPACITY);
    }
    return sets;
}

void live_sets_release(LiveSets *sets)
{
    free(sets->pairs.items);
    free(sets->pair_table);
    free(sets->known_results);
}

static LiveSet join_halves(LiveSets *sets, uint32_t height, LivePair pair)
{
    uint64_t size = live_tree_size(height - 1, pair.halves[0]) + live_tree_size(height - 1, pair.halves[1]);
    if (!size)
        return 0;
    if (sets->pairs.count > sets->capacity / 2)
        resize_tables(sets, 2 * sets->capacity);
    uint32_t *entry = find_pair(sets, pair);
    if (!*entry) {
        *entry = sets->pairs.count;
        VECTOR_PUSH(&sets->pairs, pair);
    }
    return size << 32 | *entry;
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
    return &sets->known_results[hash_two(a, b) & (sets->capacity / PAIRS_PER_KNOWN_RESULT - 1)];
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
