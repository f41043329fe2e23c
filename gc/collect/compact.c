#include "gc/collect/compact.h"

#include "gc/collect/gang.h"
#include "gc/collect/pacer.h"
#include "gc/collect/world.h"
#include "gc/memory/forward.h"
#include "gc/memory/layout.h"
#include "gc/memory/pages.h"
#include "gc/memory/region.h"

#include <stdlib.h>

/* A young region this full becomes old where it is. */
#define DENSE_WORDS (REGION_WORDS / 8 * 7)
/* Not even a last resort gains from moving a region this full. */
#define FULL_WORDS (REGION_WORDS / 128 * 127)
#define OLD_GARBAGE_PERCENT 15
/* A round may grow the process by this much, or by a 32nd of the heap. Later rounds reuse what it freed. */
#define ROUND_GROWTH_BYTES (4 * MB)
/* Under a hypervisor, faulting in a whole region can take a millisecond. */
#define POPULATE_WORDS (REGION_WORDS / 4)

static struct {
    ExtentList candidates; /* Regions with their live words, the next to move last. */
    bool moves_old;
    bool packs; /* Every region slides towards the lowest addresses, to leave long runs for large objects. */
    Extent destination; /* What is left of the region being filled. */
    Ref spare;          /* The one to fill next. */
    size_t growth_bytes;
} plan;

/* The round whose flip has passed. Threads take its regions one at a time. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t finished;
    VECTOR(Forwarding *) forwardings;
    size_t untaken, unfinished;
} copying = {.lock = PTHREAD_MUTEX_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER};

/* Selection */

static void keep_in_place(Ref region, RefList *old)
{
    region_set_age(region, AGE_OLD);
    VECTOR_PUSH(old, region);
}

static int densest_first(const void *left, const void *right)
{
    uint32_t a = ((const Extent *)left)->words, b = ((const Extent *)right)->words;
    return (a < b) - (a > b);
}

static void sort(ExtentList *regions, int (*order)(const void *, const void *))
{
    if (regions->count)
        qsort(regions->items, regions->count, sizeof(Extent), order);
}

static int highest_first(const void *left, const void *right)
{
    Ref a = ref_index(((const Extent *)left)->start), b = ref_index(((const Extent *)right)->start);
    return (a < b) - (a > b);
}

static bool moves_everything(void)
{
    return gc_heap.config.stress || plan.packs;
}

/* Empties `regions`: frees those with nothing live, and lists the others. Returns their live bytes. */
static size_t weigh(RefList *regions, ExtentList *occupied)
{
    size_t live_bytes = 0;
    VECTOR_EACH (region, regions) {
        uint32_t words = work_take_live_words(*region);
        live_bytes += words * WORD_BYTES;
        if (words)
            VECTOR_PUSH(occupied, (Extent){*region, words});
        else
            region_free(*region);
    }
    regions->count = 0;
    return live_bytes;
}

static size_t tolerated_garbage_bytes(CycleKind kind, size_t live_bytes, size_t garbage_bytes)
{
    if (kind == CYCLE_LAST_RESORT)
        return 0;
    heap_lock();
    size_t room_bytes =
        gc_excess(gc_heap.capacity_bytes + gc_heap.young_bytes + garbage_bytes, gc_heap.used_bytes);
    heap_unlock();
    return gc_min(live_bytes / 100 * OLD_GARBAGE_PERCENT + REGION_BYTES, room_bytes / 4);
}

static size_t select_old(CycleKind kind, RefList *old)
{
    ExtentList regions = {0};
    size_t live_bytes = weigh(old, &regions);
    size_t garbage_bytes = regions.count * REGION_BYTES - live_bytes;
    size_t tolerated_bytes = tolerated_garbage_bytes(kind, live_bytes, garbage_bytes);
    sort(&regions, densest_first);
    while (regions.count) {
        Extent region = VECTOR_POP(&regions);
        /* A region that is mostly garbage is cheap to move, so it goes whenever any does. */
        bool wanted = garbage_bytes > tolerated_bytes || (plan.moves_old && region.words < REGION_WORDS / 2);
        if (moves_everything() || (wanted && region.words < FULL_WORDS)) {
            garbage_bytes -= (REGION_WORDS - region.words) * WORD_BYTES;
            plan.moves_old = true;
            VECTOR_PUSH(&plan.candidates, region);
        } else {
            VECTOR_PUSH(old, region.start);
        }
    }
    free(regions.items);
    return live_bytes;
}

static size_t select_young(CycleKind kind, RefList *young, RefList *old)
{
    ExtentList regions = {0};
    size_t live_bytes = weigh(young, &regions);
    uint32_t dense_words = kind == CYCLE_LAST_RESORT ? FULL_WORDS : DENSE_WORDS;
    VECTOR_EACH (region, &regions) {
        if (moves_everything() || region->words < dense_words)
            VECTOR_PUSH(&plan.candidates, *region);
        else
            keep_in_place(region->start, old);
    }
    free(regions.items);
    return live_bytes;
}

void compact_close_destination(void)
{
    plan.destination.words = 0;
}

size_t compact_select(CycleKind kind, RefList *young, RefList *old)
{
    heap_lock();
    bool lacks_addresses = gc_heap.lacks_addresses;
    heap_unlock();
    plan.packs = lacks_addresses && kind == CYCLE_LAST_RESORT;
    plan.moves_old = false;
    size_t live_bytes = kind == CYCLE_MINOR ? 0 : select_old(kind, old);
    live_bytes += select_young(kind, young, old);
    sort(&plan.candidates, plan.packs ? highest_first : densest_first);
    /* Only now is no name stale: the last cycle's have retired, and this one has moved nothing yet. */
    if (lacks_addresses) {
        heap_lock();
        region_yield_addresses_locked();
        heap_unlock();
    }
    return live_bytes;
}

bool compact_moves_old(void)
{
    return plan.moves_old;
}

/* Planning */

static bool round_may_grow_locked(void)
{
    /* Stress mode wants several rounds. */
    if (gc_heap.config.stress)
        return plan.growth_bytes <= gc_heap.used_bytes / 4;
    return (region_has_idle_locked() && !plan.packs) ||
           plan.growth_bytes < gc_max(ROUND_GROWTH_BYTES, gc_heap.used_bytes / 32);
}

/* Makes sure of room for `words`. One region is enough, since they all come from one. */
static bool reserve(uint32_t words)
{
    if (words <= plan.destination.words || plan.spare)
        return true;
    Memory region;
    heap_lock();
    /* In a tiny heap, the share kept from mutators is less than the two regions that make progress certain.
     */
    size_t limit_bytes = gc_max(gc_heap.config.max_bytes, gc_heap.capacity_bytes + 2 * REGION_BYTES);
    bool taken = round_may_grow_locked() && (plan.packs ? region_take_lowest_locked(limit_bytes, &region)
                                                        : region_take_locked(AGE_OLD, limit_bytes, &region));
    heap_unlock();
    if (!taken)
        return false;
    for (uint32_t word = 0; region.zeroed && word < REGION_WORDS; word += POPULATE_WORDS) {
        pages_populate((Extent){region.extent.start + word, POPULATE_WORDS});
        pacer_rest();
    }
    if (region.zeroed || gc_heap.config.stress)
        plan.growth_bytes += REGION_BYTES;
    plan.spare = region.extent.start;
    return true;
}

static Ref place(uint32_t words, RefList *old)
{
    if (words > plan.destination.words) {
        plan.destination = region_extent(plan.spare);
        VECTOR_PUSH(old, plan.spare);
        plan.spare = REF_NULL;
    }
    Ref destination = plan.destination.start;
    plan.destination.start += words;
    plan.destination.words -= words;
    return destination;
}

static void plan_block(Forwarding *forwarding, Ref block, uint64_t starts, RefList *old)
{
    uint64_t live_words = 0;
    uint32_t total_words = 0;
    for (; starts; starts &= starts - 1) {
        uint32_t offset = (uint32_t)__builtin_ctzll(starts), words = layout_words_at(block + offset);
        live_words |= (words < BLOCK_WORDS ? ((uint64_t)1 << words) - 1 : UINT64_MAX) << offset;
        total_words += words;
    }
    forward_add_block(forwarding, block, live_words, place(total_words, old));
}

static void plan_region(Ref region, RefList *old)
{
    Forwarding *forwarding = forward_claim(region);
    if (!forwarding) {
        keep_in_place(region, old);
        return;
    }
    for (uint32_t word = 0; word < REGION_WORDS; word += BLOCK_WORDS)
        heap_prefetch_words(region + word, bits_of_block(gc_heap.marks, region + word));
    for (uint32_t word = 0; word < REGION_WORDS; word += BLOCK_WORDS) {
        uint64_t starts = bits_of_block(gc_heap.marks, region + word);
        if (starts)
            plan_block(forwarding, region + word, starts, old);
    }
    VECTOR_PUSH(&copying.forwardings, forwarding);
}

/* The high regions that earlier rounds left are not used again, so their memory must not add up. */
static void prepare_packing_round(void)
{
    heap_trim(gc_heap.config.max_bytes);
    heap_lock();
    region_sort_free_locked();
    heap_unlock();
}

bool compact_plan(RefList *old)
{
    plan.growth_bytes = 0;
    if (plan.packs)
        prepare_packing_round();
    while (plan.candidates.count && reserve(plan.candidates.items[plan.candidates.count - 1].words)) {
        plan_region(VECTOR_POP(&plan.candidates).start, old);
        pacer_rest();
    }
    if (plan.spare)
        region_free(plan.spare);
    plan.spare = REF_NULL;
    if (copying.forwardings.count)
        return true;
    while (plan.candidates.count)
        keep_in_place(VECTOR_POP(&plan.candidates).start, old);
    return false;
}

/* Flipping and copying */

static bool flip(void)
{
    forward_flip();
    return true;
}

void compact_flip(void)
{
    /* From here to the flip, loads of these names take the slow path for nothing, so this comes last. */
    VECTOR_EACH (forwarding, &copying.forwardings)
        forward_announce(*forwarding);
    world_stop(&(Stop){"Pause Flip", flip, PHASE_IDLE, plan.moves_old ? ROOTS_HEAL_ALL : ROOTS_HEAL_YOUNG});
}

static bool evacuate_one(void)
{
    pthread_mutex_lock(&copying.lock);
    Forwarding *forwarding = NULL;
    if (copying.untaken)
        forwarding = copying.forwardings.items[copying.forwardings.count - copying.untaken--];
    pthread_mutex_unlock(&copying.lock);
    if (!forwarding)
        return false;
    forward_evacuate(forwarding);
    pthread_mutex_lock(&copying.lock);
    if (--copying.unfinished == 0)
        pthread_cond_signal(&copying.finished);
    pthread_mutex_unlock(&copying.lock);
    return true;
}

static void evacuate_all(void)
{
    while (evacuate_one())
        pacer_rest();
}

void compact_copy(RefList *old)
{
    pthread_mutex_lock(&copying.lock);
    copying.untaken = copying.unfinished = copying.forwardings.count;
    pthread_mutex_unlock(&copying.lock);

    gang_run(evacuate_all);

    pthread_mutex_lock(&copying.lock);
    while (copying.unfinished)
        pthread_cond_wait(&copying.finished, &copying.lock);
    pthread_mutex_unlock(&copying.lock);

    VECTOR_EACH (forwarding, &copying.forwardings) {
        if ((*forwarding)->cancelled)
            keep_in_place((*forwarding)->source, old);
    }
    copying.forwardings.count = 0;
}

bool compact_assist(uint64_t deadline_nanos)
{
    if (!evacuate_one())
        return false;
    while (gc_nanos() < deadline_nanos && evacuate_one())
        continue;
    return true;
}
