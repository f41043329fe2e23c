/* A host for the collector without a VM: toy classes, and threads whose roots are one array. */
#pragma once

#include "gc/barrier.h"
#include "gc/gc.h"

#define TOY_ROOTS 64

typedef enum {
    TOY_NODE = 1,
    TOY_BYTES,
    TOY_ARRAY,
    TOY_EXTENDED,
    TOY_OWNED, /* A node whose class has an owner. */
    TOY_SOFT,
    TOY_WEAK,
    TOY_FINAL,
    TOY_PHANTOM,
    TOY_CLASSES,
} ToyClass;

typedef struct {
    ObjectHeader header;
    uint64_t value;
    RefSlot slots[2];
} ToyNode;

typedef struct {
    ObjectHeader header;
    RefSlot referent, next, discovered, unused;
    int64_t timestamp;
} ToyReference;

typedef struct {
    Mutator mutator;
    Ref roots[TOY_ROOTS];
} ToyThread;

/* Starts the heap. Once for each process. */
void toy_init(GcConfig config);
void toy_attach(ToyThread *t);
void toy_set_owner(Ref owner);
/* Everything logged so far, a line each. */
const char *toy_log(void);

/* These may collect, and return null when the heap is full. */
Ref toy_new(ToyThread *t, ToyClass kind, uint32_t length);
Ref toy_new_pinned(ToyThread *t, ToyClass kind, uint32_t length);
Ref toy_new_node(ToyThread *t, uint64_t value);
/* `referent` is one of the thread's roots. */
Ref toy_new_reference(ToyThread *t, ToyClass kind, const Ref *referent);

ToyClass toy_class(Ref ref);
/* Slot `index` of a node, an array or an extended object. */
RefSlot *toy_slot(Ref ref, uint32_t index);
uint32_t toy_slot_count(Ref ref);

/* Returns what the slot held. */
static inline Ref toy_exchange(Mutator *m, RefSlot *slot, Ref value)
{
    for (;;) {
        Ref previous = gc_load(slot);
        if (gc_compare_exchange(m, slot, previous, value) == previous)
            return previous;
    }
}

static inline ToyNode *toy_node(Ref ref)
{
    return (ToyNode *)gc_address(ref);
}

static inline ToyReference *toy_reference(Ref ref)
{
    return (ToyReference *)gc_address(ref);
}

static inline uint8_t *toy_bytes(Ref ref)
{
    return (uint8_t *)gc_address(ref) + sizeof(ArrayHeader);
}

/* The SplitMix64 generator. */
static inline uint64_t toy_random(uint64_t *position)
{
    uint64_t x = (*position += UINT64_C(0x9e3779b97f4a7c15));
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}
