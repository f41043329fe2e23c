/* Large objects share regions, so they cannot get new names one at a time as evacuated objects do. They move
 * in a stop instead, in which every reference that anything may still read is rewritten: those in roots, in
 * marked objects, and in the young objects that these reach. */
#include "gc/collect/slide.h"

#include "gc/collect/collector.h"
#include "gc/collect/roots.h"
#include "gc/collect/world.h"
#include "gc/memory/large.h"
#include "gc/memory/layout.h"
#include "gc/memory/pinned.h"

#include <stdlib.h>

typedef struct {
    Ref from, to;
} Move;

typedef struct {
    ExtentList *old_runs;
    const RefList *old_regions;
    VECTOR(Move) moves; /* The highest first. */
    RefList young; /* Those found so far. They have a bit in the second bitmap, which is otherwise clear. */
} Slide;

/* For anything that starts with a Ref. */
static int highest_first(const void *left, const void *right)
{
    Ref a = *(const Ref *)left, b = *(const Ref *)right;
    return (a < b) - (a > b);
}

/* Null if `ref` is not where an object has moved from. */
static Ref destination_of(const Slide *slide, Ref ref)
{
    const Move *move = bsearch(&ref, slide->moves.items, slide->moves.count, sizeof(Move), highest_first);
    return move ? move->to : REF_NULL;
}

static void note_if_young(Slide *slide, Ref ref)
{
    if (*age_of(ref) != AGE_OLD && bit_claim(gc_heap.final_marks, ref))
        VECTOR_PUSH(&slide->young, ref);
}

/* Exactly once for each slot, since one object may have moved to where another was. */
static void update_slot(RefSlot *slot, void *slide)
{
    Ref ref = gc_load(slot), to = destination_of(slide, ref);
    if (to) /* A thread in native state may be freeing a weak root. */
        atomic_compare_exchange_strong(&slot->bits, &ref, to);
    else if (ref)
        note_if_young(slide, ref);
}

static void update_run(RefSlot *first, size_t count, void *slide)
{
    for (size_t i = 0; i < count; i++)
        update_slot(&first[i], slide);
}

static void update_regions(Slide *slide, const RefList *regions)
{
    VECTOR_EACH (region, regions) {
        for (Ref block = *region; block - *region < REGION_WORDS; block += BLOCK_WORDS) {
            for (uint64_t bits = bits_of_block(gc_heap.marks, block); bits; bits &= bits - 1)
                layout_visit_runs(gc_address(block + (uint32_t)__builtin_ctzll(bits)), update_run, slide);
        }
    }
}

/* A mutator's root may be visited twice. So it is first given the name bit, which no large object has, and
 * then updated only if it has that. */
static void flag_root(Ref *root, void *slide)
{
    if (destination_of(slide, *root))
        *root |= REF_NAME_BIT;
}

static void update_root(Ref *root, void *slide)
{
    Ref to = destination_of(slide, *root ^ REF_NAME_BIT);
    if (to && *root & REF_NAME_BIT)
        *root = to;
    else
        note_if_young(slide, *root);
}

static void update_references(Slide *slide)
{
    world_visit_roots(flag_root, slide);
    world_visit_roots(update_root, slide);
    roots_visit_strong(update_slot, slide);
    roots_visit_weak(update_slot, slide);
    RefList pinned_regions = {0};
    pinned_list_regions(&pinned_regions);
    update_regions(slide, &pinned_regions);
    free(pinned_regions.items);
    update_regions(slide, slide->old_regions);
    VECTOR_EACH (run, slide->old_runs)
        layout_visit_runs(gc_address(run->start), update_run, slide);
    for (size_t i = 0; i < slide->young.count; i++)
        layout_visit_runs(gc_address(slide->young.items[i]), update_run, slide);
    VECTOR_EACH (ref, &slide->young)
        bits_clear_block(gc_heap.final_marks, *ref);
}

static void move_and_update(void *context)
{
    Slide *slide = context;
    VECTOR_EACH (run, slide->old_runs) {
        Ref from = run->start;
        large_move_up(run);
        if (run->start != from)
            VECTOR_PUSH(&slide->moves, (Move){from, run->start});
    }
    if (slide->moves.count)
        update_references(slide);
}

void slide_large_objects(ExtentList *old_runs, const RefList *old_regions)
{
    if (!old_runs->count)
        return;
    qsort(old_runs->items, old_runs->count, sizeof(Extent), highest_first);
    Slide slide = {old_runs, old_regions};
    uint64_t start_nanos = gc_nanos();
    world_inspect(move_and_update, &slide);
    collector_note_pause("Pause Move Large", start_nanos, gc_nanos() - start_nanos);
    free(slide.moves.items);
    free(slide.young.items);
}
