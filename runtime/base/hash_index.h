/* The VM's ordinary hash table: it finds positions in an array, which its user keeps, by the hashes of the
 * items there. It has no lock, and knows nothing of the items, so the user compares them:
 *
 *     for (HashProbe probe = hash_index_probe(&index, hash); hash_probe_next(&probe);)
 *         if (equal(items[probe.position], wanted))
 *             return probe.position;
 *
 * Nothing is removed singly: free the index, and add what is to stay. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gc/compiler.h"

typedef struct {
    uint32_t hash;
    uint32_t number; /* The position plus one; 0 in an empty slot. */
} HashSlot;

/* Empty when zeroed. Linear probing, and never more than half full. */
typedef struct {
    HashSlot *slots;
    uint32_t capacity; /* A power of two, or 0. */
    uint32_t count;
} HashIndex;

/* Makes room for `count` positions in all, so that adding them allocates nothing. */
void hash_index_reserve(HashIndex *index, uint32_t count);
/* Several positions may have the same hash. They are found in the order in which they were added. */
void hash_index_add(HashIndex *index, uint32_t hash, uint32_t position);
/* Leaves it empty. */
void hash_index_free(HashIndex *index);

/* Valid until the index changes. */
typedef struct {
    const HashIndex *index;
    uint32_t hash, next_slot;
    uint32_t position;
} HashProbe;

static inline HashProbe hash_index_probe(const HashIndex *index, uint32_t hash)
{
    return (HashProbe){index, hash, hash, 0};
}

/* Sets `position` to the next one that has the hash. False if there is none. */
static inline bool hash_probe_next(HashProbe *probe)
{
    const HashIndex *index = probe->index;
    if (unlikely(!index->slots))
        return false;
    for (;;) {
        HashSlot slot = index->slots[probe->next_slot++ & (index->capacity - 1)];
        if (!slot.number)
            return false;
        if (slot.hash == probe->hash) {
            probe->position = slot.number - 1;
            return true;
        }
    }
}

/* A hash of two numbers or addresses. For text there is hash_bytes. */
static inline uint32_t hash_two(uint64_t a, uint64_t b)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t mixed = (a ^ a >> 29) * golden_ratio + b;
    return (uint32_t)((mixed ^ mixed >> 32) * golden_ratio >> 32);
}
