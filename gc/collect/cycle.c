#include "gc/collect/cycle.h"

#include "gc/collect/compact.h"
#include "gc/collect/gang.h"
#include "gc/collect/mark.h"
#include "gc/collect/pacer.h"
#include "gc/collect/references.h"
#include "gc/collect/roots.h"
#include "gc/collect/slide.h"
#include "gc/collect/verify.h"
#include "gc/collect/world.h"
#include "gc/host.h"
#include "gc/memory/card.h"
#include "gc/memory/forward.h"
#include "gc/memory/large.h"
#include "gc/memory/layout.h"
#include "gc/memory/pinned.h"
#include "gc/memory/region.h"

#include <stdlib.h>

/* The collector's thread owns all of this. */
static struct {
    CycleKind kind;
    RefList young_regions, old_regions, pinned_regions;
    ExtentList young_runs, old_runs;
    size_t live_bytes;
} cycle;

static bool is_major(void)
{
    return cycle.kind != CYCLE_MINOR;
}

uint8_t cycle_remembered_card_states(void)
{
    return compact_moves_old() ? CARD_DIRTY | CARD_CROSSING : CARD_DIRTY;
}

static void clear_old_marks(void)
{
    pinned_clear_marks();
    VECTOR_EACH (region, &cycle.old_regions) {
        region_clear_marks(*region);
        pacer_rest();
    }
    VECTOR_EACH (run, &cycle.old_runs)
        bits_clear_block(gc_heap.marks, run->start);
}

static bool take_snapshot(void)
{
    heap_lock();
    gc_heap.traced_ages = gc_heap.fresh_age | (is_major() ? AGE_OLD : 0);
    gc_heap.fresh_age ^= AGE_YOUNG;
    gc_heap.young_bytes = 0;
    pacer_note_snapshot_locked();
    region_condemn_young_locked(&cycle.young_regions);
    large_condemn_young_locked(&cycle.young_runs);
    pinned_resume_marking_locked();
    heap_unlock();
    return true;
}

void cycle_start_marking(CycleKind kind)
{
    verify_heap(VERIFY_BETWEEN_CYCLES);
    cycle.kind = kind;
    references_begin(kind, pacer_live_bytes());
    if (is_major())
        clear_old_marks();
    world_stop(&(Stop){"Pause Mark Start", take_snapshot, PHASE_MARKING,
                       is_major() ? ROOTS_MARK_ALL : ROOTS_MARK_YOUNG});
    cycle.pinned_regions.count = 0;
    pinned_list_regions(&cycle.pinned_regions);
}

static bool has_slots(Extent run)
{
    return layout_of(gc_address(run.start))->kind != GC_PRIMITIVE_ARRAY;
}

/* Pinned regions keep their cards, since their newest objects are marked without being scanned. */
static void clean_cards(const RefList *regions, const ExtentList *runs)
{
    VECTOR_EACH (region, regions) {
        card_clean_extent(region_extent(*region));
        pacer_rest();
    }
    VECTOR_EACH (run, runs)
        card_clean_extent(*run);
}

static void log_old_cards(Packet **log)
{
    uint8_t states = cycle_remembered_card_states();
    VECTOR_EACH (region, &cycle.pinned_regions)
        mark_log_cards(log, region_extent(*region), TASK_REGION_CARDS, states);
    VECTOR_EACH (region, &cycle.old_regions) {
        mark_log_cards(log, region_extent(*region), TASK_REGION_CARDS, states);
        pacer_rest();
    }
    VECTOR_EACH (run, &cycle.old_runs) {
        if (has_slots(*run))
            mark_log_cards(log, *run, TASK_LARGE_CARDS, states);
    }
}

/* A large extended object is born young, but may be the owner of a class, whose old instances no minor
 * visits. So it survives until it is old. */
static void keep_young_owners(Packet **log)
{
    VECTOR_EACH (run, &cycle.young_runs) {
        if (layout_of(gc_address(run->start))->kind == GC_EXTENDED)
            work_shade(log, run->start);
    }
}

static void mark_global_root(RefSlot *slot, void *log)
{
    Ref ref = gc_load(slot);
    if (ref)
        work_shade(log, ref);
}

/* No object is scanned before this returns, so no card is cleaned after the marker has set it. */
static void prepare_tasks(void)
{
    Packet *log = NULL;
    clean_cards(&cycle.young_regions, &cycle.young_runs);
    if (is_major()) {
        clean_cards(&cycle.old_regions, &cycle.old_runs);
    } else {
        log_old_cards(&log);
        keep_young_owners(&log);
    }
    roots_visit_strong(mark_global_root, &log);
    work_flush(&log);
}

static void drain_alone(void)
{
    mark_drain();
    references_trace_finalizable();
}

static void list_root(Ref *root, void *list)
{
    VECTOR_PUSH((RefList *)list, *root);
}

/* They are listed first, so that the host holds no lock while they are traced. */
static void trace_lingering(void)
{
    RefList lingering = {0};
    gc_host_visit_lingering(list_root, &lingering);
    VECTOR_EACH (ref, &lingering)
        mark_finalizable(*ref);
    free(lingering.items);
}

void cycle_finish_marking(void)
{
    prepare_tasks();
    work_open_assists(true);
    gang_run(mark_drain);
    /* Logs may hide much of the graph, so helpers stay until they have been flushed once. */
    world_handshake(PHASE_MARKING);
    gang_run(mark_drain);
    work_open_assists(false);
    drain_alone();
    if (is_major())
        trace_lingering();
    while (!world_stop(&(Stop){"Pause Mark End", work_is_finished, PHASE_CLEARING, ROOTS_KEEP})) {
        drain_alone();
        world_handshake(PHASE_MARKING);
        drain_alone();
    }
}

static void sweep_weak_root(RefSlot *slot, void *context)
{
    (void)context;
    Ref ref = gc_load(slot);
    if (ref && !heap_survives(ref))
        atomic_compare_exchange_strong(&slot->bits, &ref, REF_NULL);
}

void cycle_clear(void)
{
    references_clear();
    roots_visit_weak(sweep_weak_root, NULL);
    if (is_major())
        gc_host_unload();
}

static size_t total_bytes(const ExtentList *runs, size_t from)
{
    size_t words = 0;
    for (size_t i = from; i < runs->count; i++)
        words += runs->items[i].words;
    return words * WORD_BYTES;
}

void cycle_reclaim(void)
{
    /* A mutator may be between reading a weak slot and judging it, or between reading a stale name and
     * healing it. */
    world_handshake(PHASE_IDLE);
    mark_merge_finalizable();
    references_publish();
    verify_heap(VERIFY_MARKED);
    forward_retire_all();

    cycle.live_bytes = 0;
    size_t untraced_runs = is_major() ? 0 : cycle.old_runs.count;
    if (is_major()) {
        VECTOR_EACH (region, &cycle.pinned_regions)
            cycle.live_bytes += work_take_live_words(*region) * WORD_BYTES;
        pinned_sweep();
        large_sweep(&cycle.old_runs, &cycle.old_runs);
        compact_close_destination();
    }
    large_sweep(&cycle.young_runs, &cycle.old_runs);
    cycle.live_bytes += total_bytes(&cycle.old_runs, untraced_runs);
    cycle.live_bytes += compact_select(cycle.kind, &cycle.young_regions, &cycle.old_regions);
}

bool cycle_plan(void)
{
    return compact_plan(&cycle.old_regions);
}

void cycle_copy(void)
{
    compact_copy(&cycle.old_regions);
}

size_t cycle_end(void)
{
    heap_lock();
    bool slides = cycle.kind == CYCLE_LAST_RESORT && gc_heap.lacks_addresses;
    heap_unlock();
    if (slides || (gc_heap.config.stress && is_major()))
        slide_large_objects(&cycle.old_runs, &cycle.old_regions);
    verify_heap(VERIFY_BETWEEN_CYCLES);
    return cycle.live_bytes;
}
