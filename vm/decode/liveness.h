/* Which slots are live at each site, and which of those hold references.
 *
 * A slot holds a live reference if some path reads it as one before writing it. Verified code gives a live
 * slot one type on all paths, so this needs no forward analysis of types, and it can wait until a collection
 * meets the code or the optimiser wants it. engine_liveness (runtime/upcalls.h) gives the stack maps, in
 * which first-level code also counts the locals that it holds (held_locals.h) as read. */
#pragma once

#include "runtime/frames/live_slots.h"

/* Only what first-level code really reads, and a debugger may read every local. From any thread; does not
 * collect. */
const Liveness *liveness_of_reads(Code *code);

static inline bool bit_test(const uint64_t *row, uint32_t index)
{
    return row[index / 64] >> index % 64 & 1;
}

static inline void bit_set(uint64_t *row, uint32_t index)
{
    row[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void bit_clear(uint64_t *row, uint32_t index)
{
    row[index / 64] &= ~((uint64_t)1 << index % 64);
}

/* Runs the following statement with `index` at each set bit. */
#define FOR_EACH_BIT(index, row, words)                                   \
    for (uint32_t index = bit_next(row, words, 0); (index) != UINT32_MAX; \
         (index) = bit_next(row, words, (index) + 1))

static inline uint32_t bit_next(const uint64_t *row, uint32_t words, uint32_t from)
{
    uint64_t mask = ~(uint64_t)0 << from % 64;
    for (uint32_t word = from / 64; word < words; word++, mask = ~(uint64_t)0)
        if (row[word] & mask)
            return word * 64 + (uint32_t)__builtin_ctzll(row[word] & mask);
    return UINT32_MAX;
}
