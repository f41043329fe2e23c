#include "gc/memory/forward.h"

#include "cpu_order.h"
#include "gc/memory/card.h"
#include "gc/memory/layout.h"
#include "gc/memory/region.h"

#include <stdlib.h>
#include <string.h>

#define PINS_CANDIDATE 0x80000000U
#define SPINS_BEFORE_SLEEP 64

static Forwarding *_Atomic by_name[GC_MOVED_BYTES];
static VECTOR(Forwarding *) unretired; /* The collector's. */
static uint64_t flipped_round;         /* Changes only in a stop. */

static Forwarding *_Atomic *forwarding_of(Ref ref)
{
    return &by_name[ref >> GC_REGION_NAME_SHIFT];
}

Forwarding *forward_find(Ref ref)
{
    /* Pairs with the release in forward_claim. */
    return atomic_load_explicit(forwarding_of(ref), memory_order_acquire);
}

static void set_moved(Ref region, bool moved)
{
    __atomic_store_n(gc_heap_base + GC_MOVED_OFFSET + (region >> GC_REGION_NAME_SHIFT), moved,
                     __ATOMIC_RELAXED);
}

/* `starts` has a bit for each object, counted from `destination`. Neighbouring blocks share the words. */
static void mark_copies(Ref destination, uint64_t starts)
{
    BitWord *word = bit_word(gc_heap.marks, destination);
    unsigned shift = destination % BLOCK_WORDS;
    atomic_fetch_or_explicit(word, starts << shift, memory_order_relaxed);
    if (shift && starts >> (BLOCK_WORDS - shift))
        atomic_fetch_or_explicit(word + 1, starts >> (BLOCK_WORDS - shift), memory_order_relaxed);
}

static void copy_objects(const BlockRecord *record, Ref block)
{
    uint64_t starts = 0;
    uint32_t copied = 0;
    for (uint64_t left = record->live_words; left;) {
        uint32_t offset = (uint32_t)__builtin_ctzll(left), words = layout_words_at(block + offset);
        memcpy(gc_address(record->destination + copied), gc_address(block + offset), words * WORD_BYTES);
        starts |= (uint64_t)1 << copied;
        copied += words;
        left = offset + words < BLOCK_WORDS ? left & UINT64_MAX << (offset + words) : 0;
    }
    mark_copies(record->destination, starts);
    card_dirty_between(record->destination, record->destination + copied - 1);
}

static COLD void await_copy(BlockRecord *record)
{
    /* Pairs with the release in copy_or_await. */
    for (int spins = 0; atomic_load_explicit(&record->state, memory_order_acquire) != BLOCK_COPIED; spins++) {
        if (spins < SPINS_BEFORE_SLEEP) {
            cpu_relax();
            continue;
        }
        uint32_t copying = BLOCK_COPYING;
        atomic_compare_exchange_strong(&record->state, &copying, BLOCK_COPYING_AWAITED);
        gc_futex_wait(&record->state, BLOCK_COPYING_AWAITED);
    }
}

static NOINLINE void copy_or_await(BlockRecord *record, Ref block)
{
    uint32_t waiting = BLOCK_WAITING;
    if (!atomic_compare_exchange_strong(&record->state, &waiting, BLOCK_COPYING)) {
        await_copy(record);
        return;
    }
    if (unlikely(gc_heap.config.stress))
        gc_yield_at_random();
    copy_objects(record, block);
    if (atomic_exchange_explicit(&record->state, BLOCK_COPIED, memory_order_release) == BLOCK_COPYING_AWAITED)
        gc_futex_wake_all(&record->state);
}

static ALWAYS_INLINE const BlockRecord *copied_block(Forwarding *forwarding, uint32_t number)
{
    assert(forwarding->occupied[number / 64] >> number % 64 & 1);
    BlockRecord *record = &forwarding->blocks[number];
    /* Pairs with the release in copy_or_await, so that the copy is seen complete. */
    if (atomic_load_explicit(&record->state, memory_order_acquire) != BLOCK_COPIED)
        copy_or_await(record, forwarding->source + number * BLOCK_WORDS);
    return record;
}

inline Forwarding *forward_in_effect(Ref ref)
{
    /* Before the flip, a weak machine may show the flag ahead of the pointer. */
    Forwarding *forwarding = forward_find(ref);
    if (!forwarding || forwarding->round > flipped_round ||
        atomic_load_explicit(&forwarding->cancelled, memory_order_relaxed))
        return NULL;
    return forwarding;
}

Ref forward(Ref ref)
{
    Forwarding *forwarding = forward_in_effect(ref);
    if (!forwarding)
        return ref;
    const BlockRecord *record = copied_block(forwarding, ref % REGION_WORDS / BLOCK_WORDS);
    assert(record->live_words & bit_mask(ref)); /* Only what was marked is ever asked for. */
    return record->destination + (uint32_t)__builtin_popcountll(record->live_words & (bit_mask(ref) - 1));
}

Forwarding *forward_claim(Ref region)
{
    assert(region % REGION_WORDS == 0);
    Forwarding *forwarding = gc_reallocate(NULL, sizeof *forwarding);
    memset(forwarding, 0, offsetof(Forwarding, blocks));
    forwarding->source = region;
    forwarding->round = flipped_round + 1;
    VECTOR_PUSH(&unretired, forwarding);
    atomic_store_explicit(forwarding_of(region), forwarding, memory_order_release);
    uint32_t unpinned = 0;
    return atomic_compare_exchange_strong(&region_of(region)->pins, &unpinned, PINS_CANDIDATE) ? forwarding
                                                                                               : NULL;
}

void forward_add_block(Forwarding *forwarding, Ref block, uint64_t live_words, Ref destination)
{
    uint32_t number = block % REGION_WORDS / BLOCK_WORDS;
    forwarding->occupied[number / 64] |= (uint64_t)1 << (number % 64);
    forwarding->blocks[number] = (BlockRecord){live_words, destination, BLOCK_WAITING};
}

void forward_announce(const Forwarding *forwarding)
{
    set_moved(forwarding->source, true);
}

void forward_flip(void)
{
    flipped_round++;
}

static ALWAYS_INLINE void for_each_block(Forwarding *forwarding, void (*visit)(Forwarding *, uint32_t number))
{
    for (uint32_t i = 0; i < COUNT_OF(forwarding->occupied); i++) {
        for (uint64_t bits = forwarding->occupied[i]; bits; bits &= bits - 1)
            visit(forwarding, i * 64 + (uint32_t)__builtin_ctzll(bits));
    }
}

/* The atomic operations of each copy would otherwise make the cache misses wait for each other. */
static ALWAYS_INLINE void prefetch_block(Forwarding *forwarding, uint32_t number)
{
    const BlockRecord *record = &forwarding->blocks[number];
    heap_prefetch_words(forwarding->source + number * BLOCK_WORDS, record->live_words);
    for (uint32_t word = 0; word < (uint32_t)__builtin_popcountll(record->live_words);
         word += CACHE_LINE_WORDS)
        __builtin_prefetch(gc_address(record->destination + word), 1);
}

static ALWAYS_INLINE void copy_block(Forwarding *forwarding, uint32_t number)
{
    copied_block(forwarding, number);
}

void forward_evacuate(Forwarding *forwarding)
{
    assert(forwarding->round <= flipped_round);
    Ref source = forwarding->source;
    atomic_fetch_and(&region_of(source)->pins, ~PINS_CANDIDATE);
    if (forwarding->cancelled) {
        set_moved(source, false);
        return;
    }
    for_each_block(forwarding, prefetch_block);
    for_each_block(forwarding, copy_block);
    region_clear_marks(source);
    region_free(source ^ REF_NAME_BIT);
}

void forward_retire_all(void)
{
    while (unretired.count) {
        Forwarding *forwarding = VECTOR_POP(&unretired);
        set_moved(forwarding->source, false);
        atomic_store_explicit(forwarding_of(forwarding->source), NULL, memory_order_relaxed);
        free(forwarding);
    }
}

Ref gc_pin(Mutator *m, Ref ref)
{
    (void)m;
    /* `ref` is current, so if its region is a candidate, the flip is yet to come or was cancelled already. */
    if (atomic_fetch_add(&region_of(ref)->pins, 1) & PINS_CANDIDATE) {
        Forwarding *forwarding = forward_find(ref);
        forwarding->cancelled = true;
    }
    return ref;
}

void gc_unpin(Mutator *m, Ref ref)
{
    (void)m;
    assert(region_of(ref)->pins & ~PINS_CANDIDATE);
    atomic_fetch_sub(&region_of(ref)->pins, 1);
}
