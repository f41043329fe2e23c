#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "vm/decode/live_sets.h"

#define SETS 6
#define MAX_SLOTS 700
#define STEPS 3000

static void check_walk(const LiveSets *sets, LiveSet set, const LiveSet *expected, uint32_t slot_count)
{
    Liveness liveness = {sets->height, (slot_count + LIVE_LEAF_SLOTS - 1) / LIVE_LEAF_SLOTS,
                         sets->pairs.items};
    LiveSet seen[MAX_SLOTS] = {0};
    for (LiveWalk live = live_slots(&liveness, set); live_walk_next(&live);)
        seen[live.slot] = live.is_ref ? SLOT_LIVE_REF : SLOT_LIVE;
    if (memcmp(seen, expected, sizeof seen) != 0)
        cr_assert_fail("a set of %u slots is wrong", slot_count);
}

static void try_random_steps(uint32_t slot_count)
{
    unsigned seed = slot_count;
    LiveSets sets = live_sets_begin(slot_count);
    LiveSet made[SETS] = {0}, expected[SETS][MAX_SLOTS] = {0};
    for (int step = 0; step < STEPS; step++) {
        uint32_t a = (uint32_t)rand_r(&seed) % SETS, b = (uint32_t)rand_r(&seed) % SETS;
        uint32_t slot = (uint32_t)rand_r(&seed) % slot_count, choice = (uint32_t)rand_r(&seed) % 8;
        if (choice == 0) {
            made[a] = live_set_union(&sets, made[a], made[b]);
            for (uint32_t i = 0; i < slot_count; i++)
                expected[a][i] |= expected[b][i];
        } else if (choice < 5) {
            made[a] = live_set_remove(&sets, made[a], slot);
            expected[a][slot] = SLOT_DEAD;
        } else {
            LiveSet state = choice == 5 ? SLOT_LIVE_REF : SLOT_LIVE;
            made[a] = live_set_add(&sets, made[a], slot, state);
            expected[a][slot] |= state;
        }
        check_walk(&sets, made[a], expected[a], slot_count);
        bool equal = memcmp(expected[a], expected[b], sizeof expected[a]) == 0;
        if (equal != (made[a] == made[b]))
            cr_assert_fail("step %d with %u slots: sets must be the same number only if equal", step,
                           slot_count);
    }
    live_sets_release(&sets);
}

Test(live_sets, act_as_plain_arrays_do)
{
    static const uint32_t slot_counts[] = {1, 32, 33, 64, 65, 300, MAX_SLOTS};
    for (size_t i = 0; i < COUNT_OF(slot_counts); i++)
        try_random_steps(slot_counts[i]);
}

Test(live_sets, growing_sets_share_their_parts)
{
    enum {
        DEPTH = 32000
    };
    LiveSets sets = live_sets_begin(DEPTH);
    LiveSet set = 0;
    for (uint32_t slot = 0; slot < DEPTH; slot++)
        set = live_set_add(&sets, set, slot, SLOT_LIVE);
    cr_assert_eq(live_tree_size(sets.height, set), DEPTH);
    cr_assert_lt(sets.pairs.count, 3 * DEPTH);
    live_sets_release(&sets);
}
