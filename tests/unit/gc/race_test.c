/* One test for each race between a mutator and the collector. The test's thread plays both parts, so that the
 * mutator acts at exactly the wrong step of a cycle. remove_closures.py shows that each test can fail. */
#include "gc/collect/brake.h"
#include "gc/collect/compact.h"
#include "gc/collect/cycle.h"
#include "gc/collect/world.h"
#include "gc/memory/forward.h"
#include "tests/unit/gc/toy.h"

#include <criterion/criterion.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static ToyThread thread;
static ToyThread *const t = &thread;
static Mutator *const m = &thread.mutator;
static Ref *const roots = thread.roots;

#define AS_COLLECTOR(...)   \
    do {                    \
        gc_enter_native(m); \
        __VA_ARGS__;        \
        gc_leave_native(m); \
    } while (0)

/* The floor is high enough that the collector's own thread never runs a cycle. */
static void start(bool verify)
{
    toy_init((GcConfig){.min_bytes = 1024 * MB, .max_bytes = 1024 * MB, .processors = 64, .verify = verify});
    toy_attach(t);
}

static void start_verified(void)
{
    start(true);
}

static void start_unverified(void)
{
    start(false);
}

static void start_on_one_processor(void)
{
    toy_init((GcConfig){
        .min_bytes = 1024 * MB, .max_bytes = 1024 * MB, .processors = 1, .log = true, .verify = true});
}

static void compact_and_end(void)
{
    while (cycle_plan()) {
        compact_flip();
        cycle_copy();
    }
    cycle_end();
}

static void finish_cycle(void)
{
    AS_COLLECTOR(cycle_finish_marking(), cycle_clear(), cycle_reclaim(), compact_and_end());
}

static void collect(CycleKind kind)
{
    AS_COLLECTOR(cycle_start_marking(kind));
    finish_cycle();
}

static void collect_until_planned(void)
{
    bool planned;
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR), cycle_finish_marking(), cycle_clear(), cycle_reclaim(),
                 planned = cycle_plan());
    cr_assert(planned);
}

/* A node, in root `root`, whose first slot is the only reference to a node that holds `value`. */
static void make_parent(unsigned root, uint64_t value)
{
    roots[root] = toy_new_node(t, 0);
    Ref child = toy_new_node(t, value);
    gc_store(m, toy_slot(roots[root], 0), child);
}

static uint64_t child_value(unsigned root)
{
    return toy_node(gc_load(toy_slot(roots[root], 0)))->value;
}

static Ref make_stale_slot(unsigned root, uint64_t value)
{
    make_parent(root, value);
    collect(CYCLE_MAJOR);
    Ref stale = gc_load_unhealed(toy_slot(roots[root], 0));
    cr_assert(gc_is_stale_in(gc_heap_base, stale));
    return stale;
}

static void make_reference(unsigned root, ToyClass kind, uint64_t value)
{
    roots[root] = toy_new_node(t, value);
    roots[root] = toy_new_reference(t, kind, &roots[root]);
}

static RefSlot *referent(unsigned root)
{
    return &toy_reference(roots[root])->referent;
}

TestSuite(race, .init = start_verified, .timeout = 300);
/* For tests with other threads, which the verifier's stops would fall in step with. */
TestSuite(free_race, .init = start_unverified, .timeout = 300);
TestSuite(crowd_race, .init = start_on_one_processor, .timeout = 300);

Test(race, heal_keeps_a_newer_store)
{
    Ref stale = make_stale_slot(0, 1);
    Ref newer = toy_new_node(t, 2);
    gc_store(m, toy_slot(roots[0], 0), newer);
    cr_assert_eq(toy_node(gc_load_slow(toy_slot(roots[0], 0), stale))->value, 1);
    cr_assert_eq(child_value(0), 2);
}

Test(race, compare_exchange_succeeds_on_a_stale_slot)
{
    Ref current = forward(make_stale_slot(0, 1));
    cr_assert_eq(gc_compare_exchange(m, toy_slot(roots[0], 0), current, REF_NULL), current);
    cr_assert_eq(gc_load(toy_slot(roots[0], 0)), REF_NULL);
}

Test(race, overwritten_reference_is_marked)
{
    make_parent(0, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[1] = gc_load(toy_slot(roots[0], 0));
    gc_store(m, toy_slot(roots[0], 0), REF_NULL);
    finish_cycle();
    cr_assert_eq(toy_node(roots[1])->value, 7);
}

Test(race, array_copy_plants_no_stale_name)
{
    make_stale_slot(0, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[1] = toy_new(t, TOY_ARRAY, 2);
    gc_copy_slots(m, toy_slot(roots[1], 0), toy_slot(roots[0], 0), 2);
    finish_cycle();
    cr_assert_eq(child_value(1), 7);
}

Test(race, array_copy_in_batches_plants_no_stale_name)
{
    enum {
        LENGTH = 100
    };
    roots[0] = toy_new(t, TOY_ARRAY, LENGTH);
    for (uint32_t i = 0; i < LENGTH; i++) {
        Ref node = toy_new_node(t, i);
        gc_store(m, toy_slot(roots[0], i), node);
    }
    collect(CYCLE_MAJOR);
    for (uint32_t i = 0; i < 40; i++) /* Whole batches are current, then part of one. */
        gc_load(toy_slot(roots[0], i));
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[1] = toy_new(t, TOY_ARRAY, LENGTH);
    gc_copy_slots(m, toy_slot(roots[1], 0), toy_slot(roots[0], 0), LENGTH);
    finish_cycle();
    for (uint32_t i = 0; i < LENGTH; i++)
        cr_assert_eq(toy_node(gc_load(toy_slot(roots[1], i)))->value, i);
}

Test(race, array_copy_logs_what_it_overwrites)
{
    make_parent(0, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[1] = gc_load(toy_slot(roots[0], 0));
    gc_copy_slots(m, toy_slot(roots[0], 0), toy_slot(roots[0], 1), 1);
    finish_cycle();
    cr_assert_eq(toy_node(roots[1])->value, 7);
}

Test(race, clone_plants_no_stale_name)
{
    make_stale_slot(0, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[1] = toy_new_node(t, 0);
    gc_copy_fields(m, roots[1], roots[0]);
    finish_cycle();
    cr_assert_eq(child_value(1), 7);
}

static void *forward_and_read(void *stale)
{
    return (void *)(uintptr_t)toy_node(forward((Ref)(uintptr_t)stale))->value;
}

/* The heap has one sparse region, so the second thread meets the very block that the first has claimed. */
Test(race, second_copier_waits_for_the_first)
{
    RefSlot *root = gc_root_new(m, toy_new_node(t, 7));
    Ref stale = gc_load(root);
    collect_until_planned();
    AS_COLLECTOR(compact_flip());
    BlockRecord *record = &forward_find(stale)->blocks[stale % REGION_WORDS / BLOCK_WORDS];
    record->state = BLOCK_COPYING;
    pthread_t second;
    cr_assert_eq(pthread_create(&second, NULL, forward_and_read, (void *)(uintptr_t)stale), 0);
    void *value = NULL;
    while (record->state != BLOCK_COPYING_AWAITED)
        cr_assert_neq(pthread_tryjoin_np(second, &value), 0, "it went on without the copy");
    /* The first finishes and changes the object at once. A second copy would undo that. */
    *toy_node(record->destination) = *toy_node(stale);
    toy_node(record->destination)->value = 8;
    record->state = BLOCK_COPIED;
    gc_futex_wake_all(&record->state);
    pthread_join(second, &value);
    cr_assert_eq((uintptr_t)value, 8);
}

Test(race, weak_load_while_marking_revives)
{
    make_reference(0, TOY_WEAK, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[1] = gc_load_weak(m, referent(0));
    finish_cycle();
    cr_assert_eq(gc_load_weak(m, referent(0)), roots[1]);
    cr_assert_eq(toy_node(roots[1])->value, 7);
}

Test(race, refers_to_does_not_revive)
{
    make_reference(0, TOY_WEAK, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    cr_assert_not(gc_weak_refers_to(m, referent(0), REF_NULL));
    finish_cycle();
    cr_assert(gc_weak_refers_to(m, referent(0), REF_NULL));
}

static void *finish_marking(void *unused)
{
    cycle_finish_marking();
    return unused;
}

static void await_poll_request(void)
{
    while (m->poll_limit != 0)
        sched_yield();
}

Test(race, mark_end_sees_a_late_revival)
{
    make_parent(0, 7);
    roots[0] = toy_new_reference(t, TOY_WEAK, &roots[0]);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    pthread_t collector;
    cr_assert_eq(pthread_create(&collector, NULL, finish_marking, NULL), 0);
    await_poll_request();
    gc_poll(m); /* The handshake. */
    await_poll_request();
    roots[1] = gc_load_weak(m, referent(0)); /* Just before the stop. */
    AS_COLLECTOR(pthread_join(collector, NULL), cycle_clear(), cycle_reclaim(), compact_and_end());
    cr_assert_eq(child_value(1), 7);
}

Test(race, dying_referent_and_weak_root_read_as_null)
{
    make_reference(0, TOY_WEAK, 7);
    RefSlot *weak_root = gc_weak_root_new(m, toy_new_node(t, 8));
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR), cycle_finish_marking());
    cr_assert(gc_load_unhealed(referent(0)) && gc_load_unhealed(weak_root));
    cr_assert_eq(gc_load_weak(m, referent(0)), REF_NULL);
    cr_assert_eq(gc_load_weak(m, weak_root), REF_NULL);
}

static _Atomic bool reclaimed;

static void *clear_and_reclaim(void *unused)
{
    cycle_clear();
    cycle_reclaim();
    reclaimed = true;
    return unused;
}

Test(free_race, nothing_is_reused_before_every_mutator_polls)
{
    Ref stale = make_stale_slot(0, 7); /* As if a barrier had just read it. */
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR), cycle_finish_marking());
    pthread_t collector;
    cr_assert_eq(pthread_create(&collector, NULL, clear_and_reclaim, NULL), 0);
    while (m->poll_limit != 0 && !reclaimed)
        sched_yield();
    cr_assert_not(reclaimed);
    cr_assert_eq(toy_node(forward(stale))->value, 7);
    AS_COLLECTOR(pthread_join(collector, NULL));
}

Test(race, finalizable_graph_survives_for_phantoms_but_not_for_weaks)
{
    make_parent(0, 7);
    roots[1] = gc_load(toy_slot(roots[0], 0));
    RefSlot *weak_root = gc_weak_root_new(m, roots[1]);
    roots[0] = toy_new_reference(t, TOY_FINAL, &roots[0]);
    roots[2] = toy_new_reference(t, TOY_PHANTOM, &roots[1]);
    roots[1] = toy_new_reference(t, TOY_WEAK, &roots[1]);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR), cycle_finish_marking());
    cr_assert(gc_weak_refers_to(m, referent(1), REF_NULL));
    cr_assert_not(gc_weak_refers_to(m, referent(2), REF_NULL));
    cr_assert_not(gc_weak_refers_to(m, weak_root, REF_NULL));
    AS_COLLECTOR(cycle_clear(), cycle_reclaim(), compact_and_end());

    cr_assert_eq(gc_load(&toy_reference(roots[0])->next), roots[0]);
    roots[3] = gc_load_weak(m, referent(0));
    cr_assert_eq(child_value(3), 7);
    cr_assert_eq(toy_node(gc_load_weak(m, weak_root))->value, 7);
    cr_assert(gc_weak_refers_to(m, referent(1), REF_NULL));
    cr_assert(gc_weak_refers_to(m, referent(2), gc_load_weak(m, weak_root)));
}

Test(race, pin_between_plan_and_flip_cancels_the_move)
{
    roots[0] = toy_new_node(t, 7);
    collect_until_planned();
    Ref pinned = gc_pin(m, roots[0]);
    AS_COLLECTOR(compact_flip(), cycle_copy(), compact_and_end());
    cr_assert_eq(roots[0], pinned);
    collect(CYCLE_LAST_RESORT);
    cr_assert_eq(roots[0], pinned);
    gc_unpin(m, pinned);
    collect(CYCLE_LAST_RESORT);
    cr_assert_neq(roots[0], pinned);
    cr_assert_eq(toy_node(roots[0])->value, 7);
}

/* Gets the cycle past mark start while the allocating thread is zeroing in native state. */
static void *snapshot_during_zeroing(void *allocator)
{
    while (gc_stats().used_bytes < 64 * MB)
        sched_yield();
    cycle_start_marking(CYCLE_MAJOR);
    return allocator;
}

Test(free_race, large_array_zeroed_across_mark_start_survives)
{
    bool overlapped = false;
    while (!overlapped) {
        roots[0] = REF_NULL;
        memset(toy_bytes(toy_new(t, TOY_BYTES, 64 * MB)), 1, 64 * MB);
        collect(CYCLE_MAJOR);
        pthread_t collector;
        cr_assert_eq(pthread_create(&collector, NULL, snapshot_during_zeroing, NULL), 0);
        roots[0] = toy_new(t, TOY_BYTES, 64 * MB);
        overlapped = m->marking;
        AS_COLLECTOR(pthread_join(collector, NULL));
        finish_cycle();
        cr_assert_geq(gc_stats().used_bytes, 64 * MB);
        cr_assert_eq(toy_bytes(roots[0])[64 * MB - 1], 0);
    }
}

Test(race, deleted_global_root_is_marked)
{
    RefSlot *root = gc_root_new(m, toy_new_node(t, 7));
    AS_COLLECTOR(cycle_start_marking(CYCLE_MAJOR));
    roots[0] = gc_load(root);
    gc_root_free(m, root);
    finish_cycle();
    cr_assert_eq(toy_node(roots[0])->value, 7);
}

Test(race, instance_keeps_its_class_owner)
{
    Ref owner = toy_new_pinned(t, TOY_EXTENDED, 1);
    toy_set_owner(owner);
    RefSlot *weak_root = gc_weak_root_new(m, owner);
    roots[0] = toy_new(t, TOY_OWNED, 0);
    collect(CYCLE_MAJOR);
    cr_assert(gc_weak_refers_to(m, weak_root, owner));
    roots[0] = REF_NULL;
    collect(CYCLE_MINOR);
    cr_assert(gc_weak_refers_to(m, weak_root, owner));
    collect(CYCLE_MAJOR);
    cr_assert(gc_weak_refers_to(m, weak_root, REF_NULL));
}

Test(race, parked_threads_have_their_roots_marked_and_healed)
{
    static ToyThread parked[2000];
    for (size_t i = 0; i < COUNT_OF(parked); i++) {
        toy_attach(&parked[i]);
        parked[i].roots[0] = toy_new_node(&parked[i], i);
        gc_enter_native(&parked[i].mutator);
    }
    static const CycleKind kinds[] = {CYCLE_MINOR, CYCLE_MINOR, CYCLE_MINOR, CYCLE_LAST_RESORT, CYCLE_MINOR};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        collect(kinds[i]);
    for (size_t i = 0; i < COUNT_OF(parked); i++) {
        gc_leave_native(&parked[i].mutator);
        cr_assert_eq(toy_node(parked[i].roots[0])->value, i);
        gc_mutator_detach(&parked[i].mutator);
    }
}

Test(race, card_stays_dirty_while_its_slot_points_to_fresh_memory)
{
    roots[0] = toy_new_node(t, 0);
    collect(CYCLE_MINOR);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MINOR));
    Ref child = toy_new_node(t, 7);
    gc_store(m, toy_slot(roots[0], 0), child);
    finish_cycle();
    collect(CYCLE_MINOR);
    cr_assert_eq(child_value(0), 7);
}

Test(race, minor_heals_old_slots_after_a_major_moved_their_targets)
{
    roots[0] = toy_new(t, TOY_ARRAY, 20000);
    Ref child = toy_new_node(t, 7);
    gc_store(m, toy_slot(roots[0], 0), child);
    collect(CYCLE_MINOR);
    collect(CYCLE_LAST_RESORT);
    cr_assert(gc_is_stale_in(gc_heap_base, gc_load_unhealed(toy_slot(roots[0], 0))));
    collect(CYCLE_MINOR);
    cr_assert_eq(child_value(0), 7);
}

Test(race, roots_frozen_into_an_old_array_survive_and_thaw)
{
    roots[0] = toy_new(t, TOY_ARRAY, 1000); /* Long, so that no neighbour shares its first card. */
    collect(CYCLE_MINOR);
    collect(CYCLE_MINOR); /* Cleans the card that promotion dirtied. */
    roots[1] = toy_new_node(t, 7);
    AS_COLLECTOR(cycle_start_marking(CYCLE_MINOR), cycle_finish_marking());
    gc_store(m, toy_slot(roots[0], 0), roots[1]);
    roots[1] = REF_NULL;
    AS_COLLECTOR(cycle_clear(), cycle_reclaim(), compact_and_end());
    collect(CYCLE_MINOR);
    collect(CYCLE_MINOR);
    cr_assert_eq(child_value(0), 7);
}

Test(race, young_holder_follows_a_large_object_that_moves)
{
    toy_new(t, TOY_BYTES, MB); /* It leaves a gap. */
    Ref before = roots[0] = toy_new(t, TOY_BYTES, MB);
    toy_bytes(before)[0] = 7;
    AS_COLLECTOR(cycle_start_marking(CYCLE_LAST_RESORT));
    roots[1] = toy_new_node(t, 0); /* Never marked in this cycle. */
    gc_store(m, toy_slot(roots[1], 0), roots[0]);
    gc_heap.lacks_addresses = true;
    finish_cycle();
    cr_assert_neq(roots[0], before);
    cr_assert_eq(gc_load(toy_slot(roots[1], 0)), roots[0]);
    cr_assert_eq(toy_bytes(roots[0])[0], 7);
}

static void *release_brake(void *unused)
{
    while (gc_is_running(m))
        sched_yield();
    heap_lock();
    brake_release_locked();
    heap_unlock();
    return unused;
}

Test(free_race, slowed_thread_goes_on_when_the_cycle_ends)
{
    heap_lock();
    brake_set_locked(1024 * MB, 1); /* The turn is an hour away. */
    heap_unlock();
    pthread_t collector;
    cr_assert_eq(pthread_create(&collector, NULL, release_brake, NULL), 0);
    alarm(60);
    brake_await_turn(m, 1);
    pthread_join(collector, NULL);
    cr_assert_gt(brake_take_waited_nanos(), 0);
}

#define CROWD_THREADS 12

static _Atomic unsigned crowd_attached;
static _Atomic bool crowd_dismissed;

static void *poll_in_crowd(void *failures)
{
    ToyThread self;
    toy_attach(&self);
    uint64_t value = ++crowd_attached;
    self.roots[0] = toy_new_node(&self, value);
    while (!crowd_dismissed) {
        gc_poll(&self.mutator);
        *(_Atomic int *)failures += toy_node(self.roots[0])->value != value;
        sched_yield();
    }
    gc_mutator_detach(&self.mutator);
    return NULL;
}

/* The collector waits for only one of them to run again, so the next stop finds others still held. */
Test(crowd_race, held_threads_that_miss_a_stop_catch_up)
{
    _Atomic int failures = 0;
    pthread_t threads[CROWD_THREADS];
    for (size_t i = 0; i < CROWD_THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, poll_in_crowd, &failures), 0);
    while (crowd_attached < CROWD_THREADS)
        sched_yield();
    world_handshake(PHASE_IDLE);
    bool held = strstr(toy_log(), "Pause Handshake");
    for (int i = 0; i < 20; i++) {
        cycle_start_marking(CYCLE_LAST_RESORT);
        cycle_finish_marking();
        cycle_clear();
        cycle_reclaim();
        compact_and_end();
    }
    crowd_dismissed = true;
    for (size_t i = 0; i < CROWD_THREADS; i++)
        pthread_join(threads[i], NULL);
    cr_assert(held);
    cr_assert_eq(failures, 0);
}
