/* Where the objects of evacuated regions go, and the copying of them.
 *
 * Invariants: a block is copied by one thread, and nobody gets the new name of an object before its copy is
 * complete. The records need nothing from the source region once it is copied, so it is reused at once. */
#pragma once

#include "gc/memory/heap.h"

enum {
    BLOCK_WAITING,
    BLOCK_COPYING,
    BLOCK_COPYING_AWAITED,
    BLOCK_COPIED
};

/* For the objects that start in one block. They stay together and in order. */
typedef struct {
    uint64_t live_words; /* Those within the block. */
    Ref destination;
    _Atomic uint32_t state;
} BlockRecord;

typedef struct {
    Ref source;
    uint64_t round;
    _Atomic bool cancelled; /* By a pin, before the flip. */
    uint64_t
        occupied[REGION_BLOCKS / 64]; /* The blocks that have a record. The others are not initialised. */
    BlockRecord blocks[REGION_BLOCKS];
} Forwarding;

/* Returns the current name of `ref`, whose name is flagged as moved, copying its block if need be. */
Ref forward(Ref ref);
/* The forwarding of the region of `ref` under that name, or null. */
Forwarding *forward_find(Ref ref);
/* The same, but null also until its flip, and if it was cancelled. */
Forwarding *forward_in_effect(Ref ref);

/* The rest is for the collector. Returns an empty forwarding for the next flip, or null if `region` is
 * pinned. */
Forwarding *forward_claim(Ref region);
/* Sends the objects that start at `block` to `destination`. */
void forward_add_block(Forwarding *forwarding, Ref block, uint64_t live_words, Ref destination);
/* Flags the source's name as moved. Loads still return it unchanged until the flip. */
void forward_announce(const Forwarding *forwarding);
/* In a stop: everything announced takes effect. */
void forward_flip(void);
/* After the flip: copies what is left and frees the source, unless the forwarding was cancelled. */
void forward_evacuate(Forwarding *forwarding);
/* Once no live slot and no mutator holds a stale name: makes the names usable again. */
void forward_retire_all(void);
