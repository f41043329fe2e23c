/* The heap as its host sees it: limits, references, pinned objects, statistics and the log. */
#include "gc/monitoring.h"
#include "tests/unit/gc/toy.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define MB ((size_t)1 << 20)

static ToyThread thread;
static ToyThread *const t = &thread;
static Mutator *const m = &thread.mutator;
static Ref *const roots = thread.roots;

static void start(size_t max_bytes)
{
    toy_init((GcConfig){.max_bytes = max_bytes, .processors = 2, .verify = true, .log = true});
    toy_attach(t);
}

/* Chains byte arrays from the first root, each after `garbage` dead ones, until the heap is full. Returns the
 * bytes that are live then. */
static size_t fill(ToyThread *filler, uint32_t length, unsigned garbage)
{
    Ref *held = filler->roots;
    for (size_t bytes = 0;; bytes += sizeof(ToyNode) + sizeof(ArrayHeader) + length) {
        for (unsigned i = 0; i <= garbage; i++) {
            held[1] = REF_NULL;
            if (!(held[1] = toy_new(filler, TOY_BYTES, length)))
                return bytes;
        }
        Ref node = toy_new_node(filler, 0);
        if (!node)
            return bytes;
        gc_store_fresh(toy_slot(node, 0), held[0]);
        gc_store_fresh(toy_slot(node, 1), held[1]);
        held[0] = node;
    }
}

static unsigned take_pending_count(void)
{
    unsigned count = 0;
    for (Ref ref = gc_take_pending_references(m); ref; count++)
        ref = toy_exchange(m, &toy_reference(ref)->discovered, REF_NULL);
    return count;
}

TestSuite(heap, .timeout = 300);

Test(heap, impossible_sizes_are_refused_with_the_reason)
{
    cr_assert(
        strstr(gc_init(&(GcConfig){.max_bytes = GC_MAX_HEAP_BYTES + 1}), GC_WIDE_REFS ? "1 TB" : "12 GB"));
    cr_assert(strstr(gc_init(&(GcConfig){.max_bytes = MB}), "2 MB"));
    cr_assert(strstr(gc_init(&(GcConfig){.min_bytes = 9 * MB, .max_bytes = 8 * MB}), "initial"));
}

/* Where addresses have 39 bits, a quarter of them: too much to reserve with the usual spare. */
static size_t largest_heap_bytes(void)
{
    size_t addresses = (size_t)1 << (64 - __builtin_clzll((uintptr_t)__builtin_frame_address(0)));
    return addresses / 4 < GC_MAX_HEAP_BYTES ? addresses / 4 : GC_MAX_HEAP_BYTES;
}

Test(heap, a_short_program_commits_little_and_never_collects)
{
    start(largest_heap_bytes());
    for (int i = 0; i < 10000; i++)
        roots[0] = toy_new_node(t, 0);
    cr_assert_leq(gc_stats().committed_bytes, MB);
    cr_assert_eq(gc_stats().cycles, 0);
}

Test(heap, live_data_can_fill_nine_tenths_whatever_came_before)
{
    start(16 * MB);
    static const uint32_t lengths[] = {200, 100000, 3000, 40000, 1 << 19, 200};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        cr_assert_geq(fill(t, lengths[i], 2), 16 * MB / 10 * 9, "arrays of %u bytes", lengths[i]);
        cr_assert_leq(gc_stats().committed_bytes, 16 * MB);
        roots[0] = roots[1] = REF_NULL;
    }
    cr_assert_eq(toy_new(t, TOY_BYTES, 17 * MB), REF_NULL);
    cr_assert_neq(toy_new(t, TOY_BYTES, 15 * MB), REF_NULL);
}

Test(heap, the_smallest_heap_still_compacts)
{
    start(2 * MB);
    cr_assert_geq(fill(t, 200, 5), MB + MB / 4);
}

static void *churn(void *failures)
{
    ToyThread self;
    toy_attach(&self);
    for (int i = 0; i < 4000; i++) {
        self.roots[0] = toy_new(&self, TOY_BYTES, i % 100 ? 1000 : 50000);
        *(_Atomic int *)failures += !self.roots[0];
    }
    gc_mutator_detach(&self.mutator);
    return NULL;
}

Test(heap, garbage_from_many_threads_never_exhausts_it)
{
    start(4 * MB);
    gc_enter_native(m);
    _Atomic int failures = 0;
    pthread_t threads[16];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, churn, &failures), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    cr_assert_eq(failures, 0);
}

Test(heap, soft_references_go_only_when_it_is_full)
{
    start(8 * MB);
    gc_collect(m);
    roots[2] = toy_new_node(t, 7);
    roots[3] = toy_new_reference(t, TOY_WEAK, &roots[2]);
    roots[2] = toy_new_reference(t, TOY_SOFT, &roots[2]);
    gc_collect(m);
    cr_assert_not(gc_weak_refers_to(m, &toy_reference(roots[3])->referent, REF_NULL));
    cr_assert_not(gc_has_pending_references());
    fill(t, 1000, 0);
    cr_assert(gc_weak_refers_to(m, &toy_reference(roots[2])->referent, REF_NULL));
    gc_await_pending_references(m);
    cr_assert_eq(take_pending_count(), 2);
    cr_assert_not(gc_has_pending_references());
}

Test(heap, a_phantom_reference_waits_for_the_finalizer)
{
    start(8 * MB);
    roots[0] = toy_new_node(t, 7);
    roots[1] = toy_new_reference(t, TOY_PHANTOM, &roots[0]);
    roots[0] = toy_new_reference(t, TOY_FINAL, &roots[0]);
    gc_collect(m);
    gc_collect(m);
    cr_assert_eq(take_pending_count(), 1);
    gc_store(m, &toy_reference(roots[0])->referent, REF_NULL);
    gc_collect(m);
    cr_assert_eq(gc_take_pending_references(m), roots[1]);
}

Test(heap, pinned_objects_are_packed_and_their_gaps_refilled)
{
    start(8 * MB);
    roots[0] = toy_new(t, TOY_ARRAY, 1000);
    Ref kept[1000];
    for (uint32_t i = 0; i < 1000; i++) {
        /* A hundred thousand of these are more than the heap. */
        for (int j = 0; j < 100; j++)
            kept[i] = toy_new_pinned(t, TOY_EXTENDED, 28);
        cr_assert(kept[i]);
        gc_store(m, toy_slot(roots[0], i), kept[i]);
        Ref node = toy_new_node(t, i);
        cr_assert(node);
        gc_store(m, toy_slot(kept[i], 27), node);
        if (i % 50 == 49)
            gc_collect(m);
    }
    /* One survivor in a hundred keeps every region, so this is what refilling alone can do. */
    cr_assert_leq(gc_stats().used_bytes, 2 * MB);
    for (uint32_t i = 0; i < 1000; i++) {
        cr_assert_eq(gc_load(toy_slot(roots[0], i)), kept[i]);
        cr_assert_eq(toy_node(gc_load(toy_slot(kept[i], 27)))->value, i);
    }
}

Test(heap, only_a_major_frees_a_large_extended_object)
{
    start(32 * MB);
    RefSlot *weak = gc_weak_root_new(m, toy_new_pinned(t, TOY_EXTENDED, 20000));
    while (gc_stats().cycles == 0)
        toy_new(t, TOY_BYTES, 1000);
    cr_assert_not(gc_await_cycle(m, 1).major);
    cr_assert_not(gc_weak_refers_to(m, weak, REF_NULL));
    gc_collect(m);
    cr_assert(gc_weak_refers_to(m, weak, REF_NULL));
}

/* In the proportion of the largest heap to all addresses. */
static void start_with_few_addresses(void)
{
    toy_init((GcConfig){
        .max_bytes = 48 * MB, .range_bytes = 64 * MB, .processors = 2, .verify = true, .log = true});
    toy_attach(t);
}

Test(heap, small_and_large_objects_take_turns_with_the_same_addresses)
{
    start_with_few_addresses();
    static const uint32_t lengths[] = {2000, 1 << 20, 2000, 40000, 3 << 20, 2000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        roots[0] = roots[1] = REF_NULL;
        cr_assert_geq(fill(t, lengths[i], 0), 42 * MB, "arrays of %u bytes", lengths[i]);
    }
}

/* Keeps `kept` of every `period` arrays, numbered, from all over a full heap. */
static void expect_room_among_survivors(uint32_t kept, uint32_t period)
{
    enum {
        COUNT = 22000
    };
    start_with_few_addresses();
    roots[0] = toy_new(t, TOY_ARRAY, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        Ref array = toy_new(t, TOY_BYTES, 2000);
        memcpy(toy_bytes(array), &i, sizeof i);
        gc_store(m, toy_slot(roots[0], i), array);
    }
    gc_collect(m);
    for (uint32_t i = 0; i < COUNT; i++)
        if (i % period >= kept)
            gc_store(m, toy_slot(roots[0], i), REF_NULL);
    roots[1] = toy_new(t, TOY_BYTES, 34 * MB);
    cr_assert(roots[1]);
    for (size_t i = 0; i < 34 * MB; i += 1000)
        if (toy_bytes(roots[1])[i] != 0)
            cr_assert_fail("byte %zu is not zero", i);
    gc_collect(m);
    for (uint32_t i = 0; i < COUNT; i += period)
        cr_assert_eq(memcmp(toy_bytes(gc_load(toy_slot(roots[0], i))), &i, sizeof i), 0);
}

Test(heap, sparse_regions_make_way_for_one_large_object)
{
    expect_room_among_survivors(1, 5);
}

Test(heap, full_regions_make_way_for_one_large_object)
{
    expect_room_among_survivors(400, 2000);
}

Test(heap, large_survivors_make_way_for_one_larger_object)
{
    enum {
        COUNT = 1000,
        PERIOD = 10,
        SLOTS = 40000 / sizeof(RefSlot)
    };
    start_with_few_addresses();
    Ref pinned = roots[2] = toy_new_pinned(t, TOY_ARRAY, SLOTS);
    roots[0] = toy_new(t, TOY_ARRAY, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        Ref array = toy_new(t, TOY_ARRAY, SLOTS);
        gc_store(m, toy_slot(roots[0], i), array);
        Ref node = toy_new_node(t, i);
        gc_store(m, toy_slot(gc_load(toy_slot(roots[0], i)), SLOTS - 1), node);
    }
    for (uint32_t i = 0; i < COUNT; i++)
        if (i % PERIOD)
            gc_store(m, toy_slot(roots[0], i), REF_NULL);
    Ref critical = gc_pin(m, gc_load(toy_slot(roots[0], PERIOD)));
    Ref last = roots[3] = gc_load(toy_slot(roots[0], COUNT - PERIOD));
    RefSlot *weak = gc_weak_root_new(m, last);
    gc_store(m, toy_slot(pinned, 0), last);

    cr_assert(toy_new(t, TOY_BYTES, 40 * MB));
    cr_assert(strstr(toy_log(), "Pause Move Large"));
    cr_assert_neq(roots[3], last);
    cr_assert(gc_weak_refers_to(m, weak, roots[3]) && gc_load(toy_slot(pinned, 0)) == roots[3]);
    cr_assert(roots[2] == pinned && gc_load(toy_slot(roots[0], PERIOD)) == critical);
    gc_collect(m);
    for (uint32_t i = 0; i < COUNT; i += PERIOD)
        cr_assert_eq(toy_node(gc_load(toy_slot(gc_load(toy_slot(roots[0], i)), SLOTS - 1)))->value, i);
}

Test(heap, an_idle_program_gives_its_memory_back)
{
    start(64 * MB);
    fill(t, 1000, 0);
    roots[0] = roots[1] = REF_NULL;
    fill(t, 100000, 0);
    roots[0] = roots[1] = REF_NULL;
    cr_assert_gt(gc_stats().committed_bytes, 32 * MB);
    gc_enter_native(m);
    while (gc_stats().committed_bytes > 0) /* The suite's timeout is the failure. */
        sleep(1);
    gc_leave_native(m);
    cr_assert_eq(toy_bytes(toy_new(t, TOY_BYTES, 100000))[99999], 0);
}

Test(heap, a_program_that_is_never_quite_idle_gives_it_back_too)
{
    toy_init((GcConfig){.max_bytes = 1024 * MB, .processors = 2});
    toy_attach(t);
    roots[0] = toy_new(t, TOY_BYTES, 256 * MB);
    gc_collect(m);
    roots[0] = REF_NULL;
    while (gc_stats().committed_bytes > 64 * MB) { /* The suite's timeout is the failure. */
        toy_new(t, TOY_BYTES, 30000);
        gc_enter_native(m);
        usleep(50000);
        gc_leave_native(m);
    }
    cr_assert(gc_await_cycle(m, gc_stats().cycles).major);
}

static _Atomic bool counting = true;

typedef struct {
    ToyThread self;
    _Atomic uint64_t count;
} Counter;

static void *count_up(void *argument)
{
    Counter *counter = argument;
    toy_attach(&counter->self);
    while (counting) {
        counter->count++;
        gc_poll(&counter->self.mutator);
    }
    gc_mutator_detach(&counter->self.mutator);
    return NULL;
}

Test(heap, a_stopped_world_stands_still_and_then_goes_on)
{
    start(8 * MB);
    Counter counter = {0};
    pthread_t other;
    cr_assert_eq(pthread_create(&other, NULL, count_up, &counter), 0);
    for (uint64_t last = 0, advances = 0; advances < 10;) {
        gc_world_stop(m);
        uint64_t seen = counter.count;
        sched_yield();
        cr_assert_eq(counter.count, seen);
        gc_world_resume(m);
        advances += seen != last;
        last = seen;
    }
    counting = false;
    pthread_join(other, NULL);
}

static void await_advance(Counter *counter)
{
    for (uint64_t seen = counter->count; counter->count == seen;) /* The suite's timeout is the failure. */
        sched_yield();
}

Test(heap, a_held_mutator_stands_still_while_another_runs)
{
    start(8 * MB);
    Counter counters[2] = {0};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, count_up, &counters[i]), 0);
        while (!counters[i].count)
            sched_yield();
    }
    for (int round = 0; round < 10; round++) {
        Counter *held = &counters[round % 2];
        gc_hold_begin(m);
        gc_hold_request(&held->self.mutator);
        gc_hold_await();
        uint64_t seen = held->count;
        await_advance(&counters[1 - round % 2]);
        cr_assert_eq(held->count, seen);
        gc_world_resume(m);
    }
    counting = false;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void *allocate_and_count(void *argument)
{
    Counter *counter = argument;
    toy_attach(&counter->self);
    for (; counting; counter->count++)
        toy_new(&counter->self, TOY_BYTES, 1000);
    gc_mutator_detach(&counter->self.mutator);
    return NULL;
}

Test(heap, another_mutators_allocation_is_read_exactly_while_it_runs)
{
    start(8 * MB);
    gc_enter_native(m);
    Counter counter = {0};
    pthread_t other;
    cr_assert_eq(pthread_create(&other, NULL, allocate_and_count, &counter), 0);
    const uint64_t each_bytes = sizeof(ArrayHeader) + 1000;
    for (uint64_t before; (before = counter.count) < 50000;) {
        uint64_t bytes = before ? gc_allocated_bytes(&counter.self.mutator) : 0;
        if (bytes < before * each_bytes || bytes > (counter.count + 1) * each_bytes)
            cr_assert_fail("%lu bytes after %lu arrays", bytes, before);
    }
    counting = false;
    pthread_join(other, NULL);
    gc_leave_native(m);
}

Test(heap, threads_cannot_run_away_from_a_collector_that_is_held_up)
{
    toy_init((GcConfig){.max_bytes = 1024 * MB, .processors = 2});
    toy_attach(t);
    gc_hold_begin(m); /* No stop can begin. */
    static Counter counters[16];
    pthread_t threads[COUNT_OF(counters)];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, allocate_and_count, &counters[i]), 0);
    while (gc_stats().used_bytes < 64 * MB)
        usleep(1000);
    usleep(300000);
    cr_assert_leq(gc_stats().used_bytes, 200 * MB);
    counting = false;
    gc_world_resume(m);
    gc_enter_native(m);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

Test(heap, the_log_has_a_line_for_each_stop_stall_and_cycle)
{
    start(8 * MB);
    roots[0] = toy_new_node(t, 0);
    cr_assert_eq(toy_new(t, TOY_BYTES, 9 * MB), REF_NULL);
    regex_t expected;
    cr_assert_eq(
        regcomp(&expected,
                "^GC\\(0\\) Pause Mark Start [0-9]+\\.[0-9]{3}ms\n"
                "GC\\(0\\) Pause Mark End [0-9.]+ms\n"
                "GC\\(0\\) Pause Flip [0-9.]+ms\n"
                "GC\\(0\\) Major \\(Last Resort\\) 0M->0M\\(0M\\) [0-9.]+ms, marked 0K, assists [0-9.]+ms, "
                "slowed [0-9.]+ms\n"
                "GC\\(0\\) Allocation Stall [0-9.]+ms\n$",
                REG_EXTENDED | REG_NOSUB),
        0);
    cr_assert_eq(regexec(&expected, toy_log(), 0, NULL, 0), 0, "%s", toy_log());
    regfree(&expected);
}

Test(heap, the_verifier_catches_a_reference_kept_across_a_collection, .signal = SIGABRT,
     .init = cr_redirect_stderr)
{
    start(8 * MB);
    Ref raw = roots[0] = toy_new_node(t, 0);
    gc_collect(m);
    roots[1] = raw;
    gc_collect(m);
}

Test(heap, the_verifier_catches_a_store_without_its_barrier, .signal = SIGABRT, .init = cr_redirect_stderr)
{
    start(8 * MB);
    roots[0] = toy_new_node(t, 0);
    gc_collect(m);
    gc_collect(m);
    Ref young = toy_new_node(t, 0);
    gc_store_fresh(toy_slot(roots[0], 0), young);
    gc_collect(m);
}
