/* The out-of-line halves of gc/barrier.h. */
#include "gc/barrier.h"

#include "gc/collect/world.h"
#include "gc/memory/card.h"
#include "gc/memory/forward.h"
#include "gc/memory/layout.h"

bool gc_is_current(Ref ref)
{
    return !gc_is_stale_in(gc_heap_base, ref) || !forward_in_effect(ref);
}

bool gc_is_heap_slot(const RefSlot *slot)
{
    return (uintptr_t)slot - (uintptr_t)gc_heap_base < gc_heap.range_bytes;
}

bool gc_is_fresh_slot(const RefSlot *slot)
{
    return *age_of(slot_index(slot)) == gc_heap.fresh_age;
}

Ref gc_load_slow(RefSlot *slot, Ref stale)
{
    Ref current = forward(stale);
    assert(gc_is_current(current));
    /* A failure means that the slot was healed, or holds a newer value that must stay. */
    if (current != stale)
        atomic_compare_exchange_strong_explicit(&slot->bits, &stale, current, memory_order_release,
                                                memory_order_relaxed);
    return current;
}

static void keep_alive(Mutator *m, Ref ref)
{
    assert(gc_is_running(m) && gc_is_current(ref));
    if (m->marking && ref)
        work_shade(&m->state->log, ref);
}

void gc_log_overwritten_slow(Mutator *m, RefSlot *slot)
{
    assert(m->marking);
    Ref ref = gc_load_unhealed(slot);
    keep_alive(m, gc_is_stale_in(gc_heap_base, ref) ? forward(ref) : ref);
}

/* Once loaded, a slot holds a current name until this mutator polls, so one plain operation does. */
Ref gc_compare_exchange(Mutator *m, RefSlot *slot, Ref expected, Ref value)
{
    assert(gc_is_heap_slot(slot) && gc_is_current(expected) && gc_is_current(value));
    (void)gc_load(slot);
    if (atomic_compare_exchange_strong(&slot->bits, &expected, value)) {
        keep_alive(m, expected);
        card_dirty(slot_index(slot));
    }
    return expected;
}

static ALWAYS_INLINE void copy_slot(const uint8_t *base, RefSlot *to, RefSlot *from)
{
    Ref ref = gc_load_plain_unhealed(from);
    if (unlikely(gc_is_stale_in(base, ref)))
        ref = gc_load_slow(from, ref);
    atomic_store_explicit(&to->bits, ref, memory_order_release);
}

typedef Ref RefVector __attribute__((vector_size(16), aligned(sizeof(Ref))));

#define VECTOR_SLOTS (sizeof(RefVector) / sizeof(Ref))
#define BATCH_VECTORS 4
#define BATCH_SLOTS (BATCH_VECTORS * VECTOR_SLOTS)

/* Copies a batch whose references are all in the region of `current`, as neighbours often are. Then
 * none is stale. A vector access keeps each aligned element whole. */
static ALWAYS_INLINE bool copy_batch(RefSlot *to, RefSlot *from, Ref current)
{
    RefVector batch[BATCH_VECTORS], differences = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < BATCH_VECTORS; i++) {
        batch[i] = ((volatile RefVector *)from)[i];
        differences |= batch[i] ^ current;
    }
    uint64_t halves[2];
    differences >>= GC_REGION_NAME_SHIFT;
    __builtin_memcpy(halves, &differences, sizeof halves);
    if (halves[0] | halves[1])
        return false;
    /* The acquire of gc_load for the batch that was read, and the release of gc_store for its copy. */
    atomic_thread_fence(memory_order_acq_rel);
#pragma GCC unroll 4
    for (size_t i = 0; i < BATCH_VECTORS; i++)
        ((volatile RefVector *)to)[i] = batch[i];
    return true;
}

static void copy_slots_upward(const uint8_t *base, RefSlot *to, RefSlot *from, size_t count)
{
    size_t i = 0;
#ifndef __SANITIZE_THREAD__ /* It knows neither fences nor vectors of atomics. */
    while (i + BATCH_SLOTS <= count && copy_batch(&to[i], &from[i], gc_load_in(base, &from[i])))
        i += BATCH_SLOTS;
#endif
#pragma GCC unroll 4
    for (; i < count; i++)
        copy_slot(base, &to[i], &from[i]);
}

void gc_copy_slots(Mutator *m, RefSlot *to, RefSlot *from, size_t count)
{
    if (!count)
        return;
    assert(gc_is_running(m) && gc_is_heap_slot(to));
    if (unlikely(m->marking)) {
        for (size_t i = 0; i < count; i++)
            gc_log_overwritten_slow(m, &to[i]);
    }
    const uint8_t *base = gc_heap_base;
    if (to <= from || to >= from + count) {
        copy_slots_upward(base, to, from, count);
    } else {
#pragma GCC unroll 4
        for (size_t i = count; i-- > 0;)
            copy_slot(base, &to[i], &from[i]);
    }
    card_dirty_between(slot_index(to), slot_index(&to[count - 1]));
}

void gc_copy_fields(Mutator *m, Ref to, Ref from)
{
    _Atomic uint64_t *target = gc_address(to), *source = gc_address(from);
    const GcLayout *layout = layout_of(source);
    assert(gc_is_current(to) && gc_is_current(from) && layout_of(target) == layout);
    uint32_t words = layout->size_bytes / WORD_BYTES;
    for (uint32_t i = 1; i < words; i++)
        atomic_store_explicit(&target[i], atomic_load_explicit(&source[i], memory_order_relaxed),
                              memory_order_relaxed);
    /* That may have copied stale names. They are replaced before any poll lets them retire. */
    for (const GcRefRun *run = layout->runs; run != layout->runs + layout->run_count; run++) {
        for (uint32_t i = 0; i < run->count; i++)
            copy_slot(gc_heap_base, layout_slot(target, run->offset_bytes) + i,
                      layout_slot(source, run->offset_bytes) + i);
    }
    if (layout_has_referent(layout)) {
        uint32_t offset = gc_heap.reference.referent;
        atomic_store_explicit(&layout_slot(target, offset)->bits,
                              gc_load_weak(m, layout_slot(source, offset)), memory_order_release);
    }
    card_dirty_between(to, to + words - 1);
}

/* Whether the cycle is about to clear `slot`, a referent or a weak root, which holds `ref`. */
static bool is_doomed(RefSlot *slot, Ref ref)
{
    bool is_root = !gc_is_heap_slot(slot);
    GcKind kind =
        is_root ? GC_PHANTOM_REFERENCE : layout_of((uint8_t *)slot - gc_heap.reference.referent)->kind;
    return kind == GC_SOFT_REFERENCE || kind == GC_WEAK_REFERENCE ? !heap_is_strongly_live(ref)
                                                                  : !heap_survives(ref);
}

static Ref peek_weak(Mutator *m, RefSlot *slot)
{
    assert(gc_is_running(m) && !(m->marking && m->state->clearing));
    Ref ref = gc_load(slot);
    return unlikely(m->state->clearing) && ref && is_doomed(slot, ref) ? REF_NULL : ref;
}

Ref gc_load_weak(Mutator *m, RefSlot *slot)
{
    Ref ref = peek_weak(m, slot);
    keep_alive(m, ref);
    return ref;
}

bool gc_weak_refers_to(Mutator *m, RefSlot *slot, Ref ref)
{
    return peek_weak(m, slot) == ref;
}

void gc_clear_weak(Mutator *m, RefSlot *slot)
{
    (void)m;
    atomic_store_explicit(&slot->bits, REF_NULL, memory_order_release);
}
