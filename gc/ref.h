/* References, and the part of an object's layout that the collector reads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The whole VM is compiled once for each width of reference, with this as 0 and as 1. */
#ifndef GC_WIDE_REFS
#define GC_WIDE_REFS 0
#endif

/* A name bit on top of an index of 8-byte words. The bit flips each time that a region is emptied by moving
 * its objects, which tells a reference to one of those from one to a new object at the same address. Running
 * code holds only current references, so == is identity. A raw Ref is dead after any call that may collect.
 */
#if GC_WIDE_REFS
typedef uint64_t Ref;
#define REF_SIZE_SHIFT 3
#define REF_INDEX_BITS 39
#else
typedef uint32_t Ref;
#define REF_SIZE_SHIFT 2
#define REF_INDEX_BITS 31
#endif

#define REF_NULL ((Ref)0)
#define REF_NAME_BIT ((Ref)1 << REF_INDEX_BITS)
/* Any bits above the name bit are 0. Clearing one bit takes one instruction at either width. */
#define REF_INDEX_MASK ((Ref)~REF_NAME_BIT)

/* A reference in the heap or in a global root. Only the functions of gc/barrier.h touch one. */
typedef struct {
    _Atomic Ref bits;
} RefSlot;

typedef struct {
    uint32_t class_id;       /* Byte offset of the object's GcLayout from GcConfig.layout_base. */
    _Atomic uint32_t status; /* The host's: identity hash and lock state. Copied with the object. */
} ObjectHeader;

typedef struct {
    ObjectHeader header;
    uint32_t length;
    uint32_t unused; /* Elements start at 16, so that 8-byte ones are aligned. */
} ArrayHeader;

/* The start of an object of kind GC_EXTENDED, whose size varies and whose extra references follow its
 * fixed part. */
typedef struct {
    ObjectHeader header;
    uint32_t extra_refs; /* Slots from GcLayout.size_bytes on. */
    uint32_t size_bytes; /* Of the whole object. */
} ExtendedHeader;

typedef enum {
    GC_PLAIN,
    GC_PRIMITIVE_ARRAY,
    GC_REF_ARRAY,
    GC_EXTENDED, /* Only from gc_allocate_pinned. */
    /* Plain objects that also have a referent, which is in none of their runs. */
    GC_SOFT_REFERENCE,
    GC_WEAK_REFERENCE,
    GC_FINAL_REFERENCE,
    GC_PHANTOM_REFERENCE,
} GcKind;

/* Adjacent reference slots. */
typedef struct {
    uint32_t offset_bytes;
    uint32_t count;
} GcRefRun;

/* What the collector knows of a class. It never changes while an instance exists. */
typedef struct {
    uint32_t size_bytes; /* A multiple of 8; for arrays, of the header alone. */
    uint8_t kind;        /* GcKind */
    uint8_t element_shift;
    uint16_t run_count;
    const GcRefRun *runs;
    Ref owner; /* A pinned object that every instance keeps alive, or null. */
} GcLayout;

/* Set once, by gc_init. */
extern uint8_t *gc_heap_base __attribute__((visibility("hidden")));

/* The `_in` forms, here and in gc/barrier.h, are for the engine, which keeps the base in a CPU register. */
static inline void *gc_address_in(uint8_t *base, Ref ref)
{
    return base + (size_t)(ref & REF_INDEX_MASK) * 8;
}

static inline void *gc_address(Ref ref)
{
    return gc_address_in(gc_heap_base, ref);
}
