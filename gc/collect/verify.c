#include "gc/collect/verify.h"

#include "gc/collect/cycle.h"
#include "gc/collect/roots.h"
#include "gc/collect/world.h"
#include "gc/memory/card.h"
#include "gc/memory/forward.h"
#include "gc/memory/layout.h"

#include <stdlib.h>

/* The second bitmap is clear at both points, and serves to note the objects found. */
typedef struct {
    VerifyPoint point;
    RefList found;
    const char *root_kind; /* What holds the reference being checked: this, or else the object `holder`. */
    Ref holder;
    const void *slot;
} Walk;

static COLD _Noreturn void fail(const Walk *walk, Ref ref, const char *fault)
{
    const char *when = walk->point == VERIFY_MARKED ? "after marking" : "between cycles";
    if (walk->root_kind)
        gc_fatal("heap verification %s: %s at %p holds %#zx, which %s", when, walk->root_kind, walk->slot,
                 (size_t)ref, fault);
    const ObjectHeader *holder = gc_address(walk->holder);
    gc_fatal("heap verification %s: object %#zx of class id %#x holds %#zx at offset %td, which %s", when,
             (size_t)walk->holder, holder->class_id, (size_t)ref,
             (const uint8_t *)walk->slot - (const uint8_t *)holder, fault);
}

static void check_place(const Walk *walk, Ref ref)
{
    if (ref_index(ref) >= gc_heap.range_bytes / WORD_BYTES)
        fail(walk, ref, "is outside the heap");
    if (*age_of(ref) == AGE_FREE)
        fail(walk, ref, "is in free memory");
    if ((ref ^ region_of(ref)->name) & REF_NAME_BIT)
        fail(walk, ref, "is a name that its region no longer has");
}

static void check_object(const Walk *walk, Ref ref)
{
    bool must_be_marked =
        walk->point == VERIFY_MARKED ? *age_of(ref) != gc_heap.fresh_age : *age_of(ref) == AGE_OLD;
    if (must_be_marked && !bit_is_set(gc_heap.marks, ref))
        fail(walk, ref, "is not a marked object");
    const ObjectHeader *header = gc_address(ref);
    if (header->class_id % _Alignof(GcLayout))
        fail(walk, ref, "has no valid class id");
    const GcLayout *layout = layout_of(header);
    if (layout->kind > GC_PHANTOM_REFERENCE || layout->size_bytes < sizeof *header ||
        layout->size_bytes % WORD_BYTES)
        fail(walk, ref, "has no valid layout");
}

static void reach(Walk *walk, Ref ref)
{
    check_place(walk, ref);
    if (!bit_is_set(gc_heap.final_marks, ref)) {
        check_object(walk, ref);
        bit_claim(gc_heap.final_marks, ref);
        VECTOR_PUSH(&walk->found, ref);
    }
}

/* A cancelled evacuation leaves no flag behind, so at these points a flagged name is a stale one. */
static bool is_stale(Ref ref)
{
    return gc_is_stale_in(gc_heap_base, ref);
}

static void check_mutator_root(Ref *root, void *context)
{
    Walk *walk = context;
    walk->slot = root;
    if (is_stale(*root))
        fail(walk, *root, "has moved: it was kept across a collection without being a root");
    reach(walk, *root);
}

static void check_slot(RefSlot *slot, void *context)
{
    Walk *walk = context;
    Ref ref = gc_load_unhealed(slot);
    if (!ref)
        return;
    walk->slot = slot;
    bool stale = is_stale(ref);
    if (stale && walk->point == VERIFY_MARKED)
        fail(walk, ref, "is a stale name that marking did not heal");
    reach(walk, stale ? forward(ref) : ref);
    if (walk->point != VERIFY_BETWEEN_CYCLES || walk->root_kind || *age_of(walk->holder) != AGE_OLD)
        return;
    uint8_t card = card_read(slot_index(slot));
    if (stale ? !(card & cycle_remembered_card_states()) : *age_of(ref) != AGE_OLD && card != CARD_DIRTY)
        fail(walk, ref, "is young or stale, though the card is clean");
}

static void check_run(RefSlot *first, size_t count, void *context)
{
    for (size_t i = 0; i < count; i++)
        check_slot(&first[i], context);
}

static void walk_heap(void *context)
{
    Walk *walk = context;
    walk->root_kind = "a thread's root";
    world_visit_roots(check_mutator_root, walk);
    walk->root_kind = "a global root";
    roots_visit_strong(check_slot, walk);
    walk->root_kind = "a weak root";
    roots_visit_weak(check_slot, walk);
    walk->root_kind = NULL;
    for (size_t i = 0; i < walk->found.count; i++) {
        walk->holder = walk->found.items[i];
        void *object = gc_address(walk->holder);
        walk->slot = object;
        if (layout_of(object)->owner)
            reach(walk, layout_of(object)->owner);
        layout_visit_runs(object, check_run, walk);
    }
    VECTOR_EACH (ref, &walk->found)
        bits_clear_block(gc_heap.final_marks, *ref);
}

void verify_heap(VerifyPoint point)
{
    if (!gc_heap.config.verify)
        return;
    Walk walk = {point};
    world_inspect(walk_heap, &walk);
    free(walk.found.items);
}
