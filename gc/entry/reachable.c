#include "gc/reachable.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "gc/collect/roots.h"
#include "gc/host.h"
#include "gc/memory/layout.h"

struct ReachableWalk {
    Mutator *reader;
    void (*visit)(Ref object, void *context);
    void *context;
    RefList pending;
    SeenSet seen;
};

static size_t seen_bytes(void)
{
    return gc_heap.range_bytes / WORD_BYTES / 8;
}

SeenSet seen_set_new(void)
{
    /* The kernel would refuse this much to calloc when -Xmx is far more than the machine has. */
    void *bits =
        mmap(NULL, seen_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bits == MAP_FAILED)
        gc_fatal("no addresses for a walk of the heap");
    return (SeenSet){bits};
}

bool seen_set_add(SeenSet set, Ref object)
{
    uint64_t *word = &set.bits[ref_index(object) / 64];
    uint64_t bit = (uint64_t)1 << object % 64;
    bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

void seen_set_free(SeenSet set)
{
    munmap(set.bits, seen_bytes());
}

static void reach(ReachableWalk *walk, Ref object)
{
    if (object && seen_set_add(walk->seen, object))
        VECTOR_PUSH(&walk->pending, object);
}

static void reach_root(Ref *root, void *walk)
{
    reach(walk, *root);
}

static void reach_slot(RefSlot *slot, void *walk)
{
    reach(walk, gc_load(slot));
}

static void reach_run(ReachableWalk *walk, void *object, GcRefRun run)
{
    for (size_t i = 0; i < run.count; i++)
        reach_slot(layout_slot(object, run.offset_bytes) + i, walk);
}

/* A referent may be dead already, so it is loaded as a program would load it. One that has a finalizer to
 * run outlives that verdict. */
Ref reachable_referent(Mutator *reader, Ref reference)
{
    void *object = gc_address(reference);
    RefSlot *slot = layout_slot(object, gc_heap.reference.referent);
    return layout_of(object)->kind == GC_FINAL_REFERENCE ? gc_load(slot) : gc_load_weak(reader, slot);
}

static void reach_fields(ReachableWalk *walk, Ref ref)
{
    void *object = gc_address(ref);
    const GcLayout *layout = layout_of(object);
    for (unsigned i = 0; i < layout->run_count; i++)
        reach_run(walk, object, layout->runs[i]);
    reach_run(walk, object, layout_tail(layout, object));
    if (layout_has_referent(layout))
        reach(walk, reachable_referent(walk->reader, ref));
    reach(walk, layout->owner);
}

static void drain(ReachableWalk *walk)
{
    while (walk->pending.count > 0) {
        Ref object = VECTOR_POP(&walk->pending);
        walk->visit(object, walk->context);
        reach_fields(walk, object);
    }
}

ReachableWalk *reachable_begin(Mutator *reader, void (*visit)(Ref object, void *context), void *context)
{
    ReachableWalk *walk = gc_zeroed(sizeof *walk);
    walk->seen = seen_set_new();
    walk->reader = reader;
    walk->visit = visit;
    walk->context = context;
    roots_visit_strong(reach_slot, walk);
    drain(walk);
    return walk;
}

void reachable_add_roots(ReachableWalk *walk, Mutator *mutator)
{
    gc_host_visit_roots(mutator, reach_root, walk);
    drain(walk);
}

void reachable_end(ReachableWalk *walk)
{
    if (!walk)
        return;
    seen_set_free(walk->seen);
    free(walk->pending.items);
    free(walk);
}

void reachable_visit_roots(void (*visit)(RefSlot *root, void *context), void *context)
{
    roots_visit_strong(visit, context);
}

size_t reachable_size_bytes(Ref object)
{
    return (size_t)layout_words_at(object) * WORD_BYTES;
}
