/* The card table: a byte for each block.
 *
 * Invariant: between cycles, an old slot that points to a young object lies on a dirty card, and one that
 * holds a stale name lies on a dirty card or, if old regions moved, on a crossing one. A cycle cleans the
 * cards of what it traces, and the marker sets again those that are needed. */
#pragma once

#include "gc/memory/heap.h"

enum {
    CARD_CLEAN = 0,
    CARD_DIRTY = 1,    /* What the store barrier writes. */
    CARD_CROSSING = 2, /* The last major saw a slot here that points to another old region. */
};

static inline _Atomic uint8_t *card_of(Ref ref)
{
    return (_Atomic uint8_t *)(gc_heap_base + GC_CARD_OFFSET) + ref_index(ref) / BLOCK_WORDS;
}

static inline uint8_t card_read(Ref ref)
{
    return atomic_load_explicit(card_of(ref), memory_order_relaxed);
}

/* A release, after the store to the slot. Pairs with card_clean. */
static inline void card_dirty(Ref ref)
{
    atomic_store_explicit(card_of(ref), CARD_DIRTY, memory_order_release);
}

/* An exchange, so that a store whose mark this wipes out is visible to the scan that follows. Pairs with
 * card_dirty and the store barrier. */
static inline void card_clean(Ref ref)
{
    atomic_exchange_explicit(card_of(ref), CARD_CLEAN, memory_order_acquire);
}

static inline void card_note_crossing(Ref ref)
{
    uint8_t clean = CARD_CLEAN;
    if (card_read(ref) == CARD_CLEAN)
        atomic_compare_exchange_strong_explicit(card_of(ref), &clean, CARD_CROSSING, memory_order_relaxed,
                                                memory_order_relaxed);
}

/* Both words are included. */
static inline void card_dirty_between(Ref first, Ref last)
{
    for (Ref block = first / BLOCK_WORDS; block <= last / BLOCK_WORDS; block++)
        card_dirty(block * BLOCK_WORDS);
}

/* Eight cards, from that of `ref`, which is a multiple of eight blocks. */
static inline _Atomic uint64_t *card_group_of(Ref ref)
{
    return (_Atomic uint64_t *)card_of(ref);
}

#define CARD_GROUP_WORDS (8 * BLOCK_WORDS)

/* Whether a card of `extent`, which is made of whole pages, has a bit of `states`. */
static inline bool card_any(Extent extent, uint8_t states)
{
    uint64_t seen = 0;
    for (uint32_t word = 0; word < extent.words; word += CARD_GROUP_WORDS)
        seen |= atomic_load_explicit(card_group_of(extent.start + word), memory_order_relaxed);
    return seen & states * UINT64_C(0x0101010101010101);
}

/* card_clean for whole pages. */
static inline void card_clean_extent(Extent extent)
{
    for (uint32_t word = 0; word < extent.words; word += CARD_GROUP_WORDS) {
        _Atomic uint64_t *group = card_group_of(extent.start + word);
        if (atomic_load_explicit(group, memory_order_relaxed))
            atomic_exchange_explicit(group, CARD_CLEAN, memory_order_acquire);
    }
}
