/* Every access to a reference slot. The caller is running, and nothing here polls.
 *
 * A reference is stale if its object has moved, and otherwise current. To heal a slot is to replace a stale
 * reference in it by the current one. To log a reference is to mark it and queue it for scanning.
 *
 * Invariants: running code holds only current references, so a load heals a stale one; whatever was
 * reachable when marking began gets marked, so a reference is logged before it is overwritten; a changed
 * heap slot lies on a dirty card. */
#pragma once

#include <assert.h>

#include "cpu_order.h"
#include "gc/compiler.h"
#include "gc/mutator.h"
#include "gc/ref.h"

/* Both tables lie at fixed distances below the heap, so one base register reaches all three. */
#define GC_REGION_NAME_SHIFT 15
#define GC_CARD_SHIFT 9
#define GC_MOVED_BYTES ((ptrdiff_t)1 << (REF_INDEX_BITS + 1 - GC_REGION_NAME_SHIFT))
#define GC_CARD_BYTES ((ptrdiff_t)1 << (REF_INDEX_BITS + 3 - GC_CARD_SHIFT))
#define GC_MOVED_OFFSET (-GC_MOVED_BYTES)
#define GC_CARD_OFFSET (GC_MOVED_OFFSET - GC_CARD_BYTES)

/* Returns the current name of `stale`, which was read from `slot`, and heals the slot. */
Ref gc_load_slow(RefSlot *slot, Ref stale);
/* Logs what `slot` holds. */
void gc_log_overwritten_slow(Mutator *m, RefSlot *slot);

/* For assertions. */
bool gc_is_current(Ref ref);
bool gc_is_heap_slot(const RefSlot *slot);
/* Whether it lies in memory that was handed out since marking last began. */
bool gc_is_fresh_slot(const RefSlot *slot);

/* The halves of gc_load, for the engine, which keeps every slow path out of line. The load pairs with the
 * release of a store or a heal, so that the object is seen with its header, or with its copy complete. */
static ALWAYS_INLINE Ref gc_load_unhealed(RefSlot *slot)
{
    return atomic_load(&slot->bits);
}

/* For Java's plain loads. It orders only what is reached through the result. */
static ALWAYS_INLINE Ref gc_load_plain_unhealed(RefSlot *slot)
{
    return CPU_LOAD_LIGHT(Ref, slot);
}

static ALWAYS_INLINE bool gc_is_stale_in(const uint8_t *base, Ref ref)
{
    return __atomic_load_n(&base[GC_MOVED_OFFSET + (ptrdiff_t)(ref >> GC_REGION_NAME_SHIFT)],
                           __ATOMIC_RELAXED);
}

/* For heap slots and strong global roots. Sequentially consistent. */
static ALWAYS_INLINE Ref gc_load_in(const uint8_t *base, RefSlot *slot)
{
    Ref ref = gc_load_unhealed(slot);
    return unlikely(gc_is_stale_in(base, ref)) ? gc_load_slow(slot, ref) : ref;
}

/* The halves of gc_store, likewise. */
static ALWAYS_INLINE bool gc_store_must_log(const Mutator *m, RefSlot *slot)
{
    return unlikely(m->marking) && atomic_load_explicit(&slot->bits, memory_order_relaxed);
}

static ALWAYS_INLINE void gc_store_unlogged_in(uint8_t *base, RefSlot *slot, Ref value)
{
    assert(gc_is_heap_slot(slot) && gc_is_current(value));
    atomic_store_explicit(&slot->bits, value, memory_order_release);
    __atomic_store_n(&base[GC_CARD_OFFSET + (((uint8_t *)slot - base) >> GC_CARD_SHIFT)], 1,
                     __ATOMIC_RELEASE);
}

/* For a slot that is still null, of an object that this mutator allocated from its buffer and has not polled
 * since. Such an object is young, so there is nothing to log and no card to dirty. Also for a slot on the C
 * stack that is read before the next poll. */
static ALWAYS_INLINE void gc_store_fresh(RefSlot *slot, Ref value)
{
    assert(gc_is_current(value) && (!gc_is_heap_slot(slot) || gc_is_fresh_slot(slot)));
    atomic_store_explicit(&slot->bits, value, memory_order_relaxed);
}

static ALWAYS_INLINE Ref gc_load(RefSlot *slot)
{
    return gc_load_in(gc_heap_base, slot);
}

/* For heap slots only. A release. */
static ALWAYS_INLINE void gc_store(Mutator *m, RefSlot *slot, Ref value)
{
    assert(gc_is_running(m));
    if (gc_store_must_log(m, slot))
        gc_log_overwritten_slow(m, slot);
    gc_store_unlogged_in(gc_heap_base, slot, value);
}

/* Sequentially consistent. Returns what the heap slot held. */
Ref gc_compare_exchange(Mutator *m, RefSlot *slot, Ref expected, Ref value);

/* Like memmove, into heap slots. Callers copy at most GC_SLICE_SLOTS between polls. */
#define GC_SLICE_SLOTS 4096
void gc_copy_slots(Mutator *m, RefSlot *to, RefSlot *from, size_t count);
/* Copies everything after the header from `from` to `to`, a new instance of the same non-array class. */
void gc_copy_fields(Mutator *m, Ref to, Ref from);

/* Reads a referent or a weak root and keeps the result alive. Null once the object is found dead. */
Ref gc_load_weak(Mutator *m, RefSlot *slot);
/* Whether gc_load_weak would return `ref`; keeps nothing alive. */
bool gc_weak_refers_to(Mutator *m, RefSlot *slot, Ref ref);
/* Clears a referent without keeping it alive. */
void gc_clear_weak(Mutator *m, RefSlot *slot);
