/* The heap's address range, its side tables and its memory budget. */
#pragma once

#include "gc/barrier.h"
#include "gc/gc.h"
#include "gc/memory/support.h"

#define WORD_BYTES ((size_t)8)
#define REGION_WORDS ((uint32_t)1 << GC_REGION_NAME_SHIFT)
#define REGION_BYTES (REGION_WORDS * WORD_BYTES)
/* No object lies before this word, so that a null reference faults. So does a wide one that has been cut to
 * 32 bits, however small the heap. */
#define FIRST_WORD ((size_t)1 << (GC_WIDE_REFS ? 32 : GC_REGION_NAME_SHIFT))
/* A block is what one card, one word of mark bits and one forwarding record cover. */
#define BLOCK_WORDS 64U
#define CACHE_LINE_WORDS 8U
#define REGION_BLOCKS (REGION_WORDS / BLOCK_WORDS)
/* Anything longer is a large object, so no two of those start in the same granule. */
#define GRANULE_WORDS 4096U
#define SMALL_LIMIT_BYTES (GRANULE_WORDS * WORD_BYTES)
/* A huge page, and what 4 KB of cards cover. */
#define HEAP_COMMIT_ALIGNMENT (2 * MB)
#define HEAP_START_BYTES (FIRST_WORD * WORD_BYTES / HEAP_COMMIT_ALIGNMENT * HEAP_COMMIT_ALIGNMENT)
#define POISON_BYTE 0xdb

/* The age of each granule. The two young ages swap roles at every mark start: one is being collected, and
 * the other, the fresh one, is given to new memory and counts as live. */
enum {
    AGE_FREE = 0,
    AGE_OLD = 1,
    AGE_YOUNG_EVEN = 2,
    AGE_YOUNG_ODD = 4,
    AGE_YOUNG = 6
};

typedef enum {
    CYCLE_NONE,
    CYCLE_MINOR,
    CYCLE_MAJOR,
    CYCLE_LAST_RESORT, /* A major that clears soft references and leaves no garbage. */
    CYCLE_KINDS,
} CycleKind;

typedef struct {
    _Atomic uint32_t pins; /* A count, and the bit PINS_CANDIDATE. */
    Ref name;              /* Of its first word, while objects are in it. */
} Region;

typedef _Atomic uint64_t BitWord;

typedef struct {
    /* Set once. */
    GcConfig config;
    GcReferenceFields reference;
    size_t range_bytes;
    size_t capacity_bytes; /* What mutators may fill. The rest of the maximum is for compaction. */
    BitWord *marks;        /* An old object keeps its bit until the next major. */
    BitWord *final_marks;  /* Reachable only through a finalizable object. Clear between cycles. */
    uint8_t *ages;
    Region *regions;

    /* Changed only in the stop at mark start. */
    uint8_t fresh_age;
    uint8_t traced_ages;

    /* Guards what follows, the allocators, the pacer and the requests for cycles. Nobody polls with it. */
    _Alignas(64) pthread_mutex_t lock;
    size_t used_bytes;      /* Regions and page runs that are handed out. */
    size_t committed_bytes; /* Those, and the free ones that the system has not got back. */
    size_t young_bytes;     /* Handed to mutators since the last mark start. */
    size_t highest_used_bytes;
    size_t peak_used_bytes; /* Since idle memory was last returned. */
    uint64_t allocated_bytes;
    bool lacks_addresses; /* A large object is waiting that the budget allows, but that no free run fits. */
    uint64_t changes;     /* Grows when memory is freed or a cycle ends; `changed` is then broadcast. */
    pthread_cond_t changed;
} Heap;

extern Heap gc_heap __attribute__((visibility("hidden")));

static inline void heap_lock(void)
{
    pthread_mutex_lock(&gc_heap.lock);
}

static inline void heap_unlock(void)
{
    pthread_mutex_unlock(&gc_heap.lock);
}

/* Once, first. The range includes what lies before FIRST_WORD. False if the system refuses the addresses. */
MUST_USE bool heap_reserve(size_t range_bytes);
/* Makes that stretch of the range usable for good, with its share of the side tables. Both offsets are
 * multiples of HEAP_COMMIT_ALIGNMENT. False if the system refuses, as under `ulimit -d`. */
MUST_USE bool heap_commit(size_t from_bytes, size_t end_bytes);
/* Takes `size_bytes` from the budget, unless that would leave more than `limit_bytes` in use. */
MUST_USE bool heap_charge_locked(size_t size_bytes, size_t limit_bytes);
void heap_refund_locked(size_t size_bytes);
void heap_announce_change_locked(void);
/* Gives free memory back to the system until at most `target_bytes` are committed, or none is left. */
void heap_trim(size_t target_bytes);
/* One step of that, of a region's worth, so that no allocation waits long. False if there was nothing to do.
 */
bool heap_trim_some(size_t target_bytes);
/* Fills freed memory with POISON_BYTE if the heap is being checked. */
void heap_poison(Extent extent);

static inline Ref ref_index(Ref ref)
{
    return ref & REF_INDEX_MASK;
}

static inline Ref slot_index(const RefSlot *slot)
{
    return (Ref)((size_t)((const uint8_t *)slot - gc_heap_base) / WORD_BYTES);
}

static inline uint32_t region_number(Ref ref)
{
    return (uint32_t)(ref_index(ref) / REGION_WORDS);
}

static inline Region *region_of(Ref ref)
{
    return &gc_heap.regions[region_number(ref)];
}

static inline uint8_t *age_of(Ref ref)
{
    return &gc_heap.ages[ref_index(ref) / GRANULE_WORDS];
}

static inline BitWord *bit_word(BitWord *bitmap, Ref ref)
{
    return &bitmap[ref_index(ref) / BLOCK_WORDS];
}

static inline uint64_t bit_mask(Ref ref)
{
    return (uint64_t)1 << (ref % BLOCK_WORDS);
}

/* Pairs with bit_claim, so that a pinned object is seen with its header. */
static inline uint64_t bits_of_block(BitWord *bitmap, Ref ref)
{
    return atomic_load_explicit(bit_word(bitmap, ref), memory_order_acquire);
}

static inline bool bit_is_set(BitWord *bitmap, Ref ref)
{
    return bits_of_block(bitmap, ref) & bit_mask(ref);
}

/* Sets the bit, and returns whether this call was the one to do it. */
static inline bool bit_claim(BitWord *bitmap, Ref ref)
{
    uint64_t mask = bit_mask(ref);
    return !bit_is_set(bitmap, ref) &&
           !(atomic_fetch_or_explicit(bit_word(bitmap, ref), mask, memory_order_release) & mask);
}

static inline void bits_clear_block(BitWord *bitmap, Ref ref)
{
    atomic_store_explicit(bit_word(bitmap, ref), 0, memory_order_relaxed);
}

/* Starts to fetch the words of `block` that have a bit in `words`, so that their cache misses overlap. */
static inline void heap_prefetch_words(Ref block, uint64_t words)
{
    while (words) {
        uint32_t line = (uint32_t)__builtin_ctzll(words) / CACHE_LINE_WORDS * CACHE_LINE_WORDS;
        __builtin_prefetch(gc_address(block + line));
        words &= ~((((uint64_t)1 << CACHE_LINE_WORDS) - 1) << line);
    }
}

/* Whether the cycle under way decides the fate of `ref`, which is current. */
static inline bool heap_is_traced(Ref ref)
{
    return *age_of(ref) & gc_heap.traced_ages;
}

/* These two are final from mark end until the cycle frees memory. */
static inline bool heap_is_strongly_live(Ref ref)
{
    return !heap_is_traced(ref) || bit_is_set(gc_heap.marks, ref);
}

static inline bool heap_survives(Ref ref)
{
    return heap_is_strongly_live(ref) || bit_is_set(gc_heap.final_marks, ref);
}
