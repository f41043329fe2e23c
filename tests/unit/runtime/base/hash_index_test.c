#include <criterion/criterion.h>
#include <stdlib.h>

#include "runtime/base/hash_index.h"

#define ITEMS 300
#define SEEDS 60

/* The index gives just what a search of the array from its start would. */
static void check(const HashIndex *index, const uint32_t *hashes, uint32_t count, uint32_t hash,
                  unsigned seed)
{
    HashProbe probe = hash_index_probe(index, hash);
    bool same = true;
    for (uint32_t i = 0; same && i < count; i++)
        same = hashes[i] != hash || (hash_probe_next(&probe) && probe.position == i);
    if (!same || hash_probe_next(&probe))
        cr_assert_fail("seed %u: hash %#x among %u", seed, hash, count);
}

Test(hash_index, agrees_with_a_linear_search)
{
    /* With few bits free, hashes repeat, or collide in a run that wraps round the table's end. */
    static const uint32_t free_bits[] = {UINT32_MAX, 0x3, 0x3f, 0x70000007};
    HashIndex index = {0};
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        unsigned state = seed;
        uint32_t hashes[ITEMS], mask = free_bits[seed % COUNT_OF(free_bits)];
        for (uint32_t count = 0; count < ITEMS; count++) {
            hashes[count] = ~((uint32_t)rand_r(&state) & mask);
            check(&index, hashes, count, hashes[count], seed);
            if (rand_r(&state) % 100 == 0)
                hash_index_reserve(&index, (uint32_t)rand_r(&state) % ITEMS);
            hash_index_add(&index, hashes[count], count);
            check(&index, hashes, count + 1, hashes[(uint32_t)rand_r(&state) % (count + 1)], seed);
        }
        cr_assert_eq(index.count, ITEMS);
        hash_index_free(&index);
    }
}

Test(hash_index, does_not_move_within_what_was_reserved)
{
    HashIndex index = {0};
    hash_index_reserve(&index, ITEMS);
    const HashSlot *slots = index.slots;
    for (uint32_t i = 0; i < ITEMS; i++)
        hash_index_add(&index, hash_two(i, 0), i);
    cr_assert_eq(index.slots, slots);
    hash_index_free(&index);
}
