/* Threads change a graph at random while the collector runs, and compare it with a copy in C memory.
 *
 * An object's status word is its number, which names the thread that made it. Only that thread stores into
 * it, so the copy needs no lock. Objects also pass between threads through a shared array, and a thread
 * checks what it can of a stranger's: that the contents follow from the number. */
#include "tests/unit/gc/toy.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MB ((size_t)1 << 20)
#define THREADS 3
#define SHARED_SLOTS 256
#define HELD (TOY_ROOTS - 1) /* The last root is scratch. */
#define WEAK_ROOTS 16
#define STEPS_BETWEEN_PRUNINGS 2000

/* Criterion's assertions report to another process even when they hold, which is too slow here. */
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

typedef struct {
    ToyThread thread;
    pthread_t handle;
    uint32_t index, steps, made;
    uint64_t random;
    uint32_t **shadows; /* For each object made: the numbers in its slots, or of its referent. */
    uint32_t held[HELD];
    RefSlot *weak_roots[WEAK_ROOTS];
    uint32_t weak_numbers[WEAK_ROOTS];
} Worker;

static RefSlot *shared;

static void fail(const char *condition, int line)
{
    (void)fprintf(stderr, "line %d: the heap and its shadow differ: %s\n", line, condition);
    abort();
}

static uint32_t below(Worker *w, uint32_t limit)
{
    return (uint32_t)(toy_random(&w->random) % limit);
}

static uint32_t number_of(Ref ref)
{
    return ref ? atomic_load_explicit(&toy_node(ref)->header.status, memory_order_relaxed) : 0;
}

static uint32_t *shadow_of(const Worker *w, Ref ref)
{
    return ref && number_of(ref) % THREADS == w->index ? w->shadows[number_of(ref) / THREADS] : NULL;
}

static Ref checked(Ref ref)
{
    if (!ref)
        return ref;
    ToyClass kind = toy_class(ref);
    CHECK(kind >= TOY_NODE && kind < TOY_CLASSES && number_of(ref));
    if (kind == TOY_NODE)
        CHECK(toy_node(ref)->value == number_of(ref));
    if (kind == TOY_BYTES)
        CHECK(toy_bytes(ref)[((ArrayHeader *)gc_address(ref))->length - 1] == (uint8_t)number_of(ref));
    return ref;
}

static void hold(Worker *w, uint32_t index, Ref ref)
{
    w->thread.roots[index] = checked(ref);
    w->held[index] = number_of(ref);
}

static Ref pick(Worker *w)
{
    uint32_t index = below(w, HELD);
    CHECK(number_of(w->thread.roots[index]) == w->held[index]);
    return checked(w->thread.roots[index]);
}

static Ref make(Worker *w, uint32_t number)
{
    ToyThread *t = &w->thread;
    uint32_t choice = below(w, 1000);
    uint32_t length = 1 + below(w, below(w, 60) ? 40 : 12000);
    if (choice < 600)
        return toy_new_node(t, number);
    if (choice < 750)
        return toy_new(t, TOY_ARRAY, length);
    if (choice < 760)
        return toy_new_pinned(t, TOY_EXTENDED, length);
    if (choice < 820) {
        t->roots[HELD] = pick(w);
        return toy_new_reference(t, TOY_SOFT + below(w, 4), &t->roots[HELD]);
    }
    Ref bytes = toy_new(t, TOY_BYTES, 4 * length);
    CHECK(bytes && toy_bytes(bytes)[0] == 0 && toy_bytes(bytes)[4 * length - 1] == 0);
    memset(toy_bytes(bytes), (uint8_t)number, 4 * (size_t)length);
    return bytes;
}

static void allocate(Worker *w)
{
    uint32_t number = ++w->made * THREADS + w->index;
    Ref ref = make(w, number);
    CHECK(ref);
    atomic_store_explicit(&toy_node(ref)->header.status, number, memory_order_relaxed);
    uint32_t *shadow = w->shadows[w->made] = calloc(toy_slot_count(ref) + 1, sizeof(uint32_t));
    if (toy_class(ref) >= TOY_SOFT)
        shadow[0] = number_of(w->thread.roots[HELD]);
    w->thread.roots[HELD] = REF_NULL;
    if (toy_class(ref) == TOY_NODE) {
        Ref child = pick(w);
        gc_store_fresh(toy_slot(ref, 0), child);
        shadow[0] = number_of(child);
    }
    hold(w, below(w, HELD), ref);
}

static void load(Worker *w)
{
    Ref from = pick(w), ref = REF_NULL;
    const uint32_t *shadow = shadow_of(w, from);
    if (from && toy_slot_count(from)) {
        uint32_t index = below(w, toy_slot_count(from));
        ref = gc_load(toy_slot(from, index));
        CHECK(!shadow || shadow[index] == number_of(ref));
    } else if (from && (toy_class(from) == TOY_SOFT || toy_class(from) == TOY_WEAK)) {
        ref = gc_load_weak(&w->thread.mutator, &toy_reference(from)->referent);
        CHECK(!ref || !shadow || shadow[0] == number_of(ref));
    }
    if (ref)
        hold(w, below(w, HELD), ref);
}

static void store(Worker *w)
{
    Ref to = pick(w), value = below(w, 8) ? pick(w) : REF_NULL;
    uint32_t *shadow = shadow_of(w, to);
    if (!shadow || !toy_slot_count(to))
        return;
    uint32_t index = below(w, toy_slot_count(to));
    if (below(w, 4))
        gc_store(&w->thread.mutator, toy_slot(to, index), value);
    else
        CHECK(number_of(toy_exchange(&w->thread.mutator, toy_slot(to, index), value)) == shadow[index]);
    shadow[index] = number_of(value);
}

static void copy(Worker *w)
{
    Ref to = pick(w), from = below(w, 4) ? pick(w) : to;
    uint32_t *to_shadow = shadow_of(w, to), *from_shadow = shadow_of(w, from);
    if (!to_shadow || !from_shadow || !toy_slot_count(to) || !toy_slot_count(from))
        return;
    uint32_t to_index = below(w, toy_slot_count(to)), from_index = below(w, toy_slot_count(from));
    uint32_t to_room = toy_slot_count(to) - to_index, from_room = toy_slot_count(from) - from_index;
    uint32_t count = (to_room < from_room ? to_room : from_room) % GC_SLICE_SLOTS;
    gc_copy_slots(&w->thread.mutator, toy_slot(to, to_index), toy_slot(from, from_index), count);
    memmove(to_shadow + to_index, from_shadow + from_index, count * sizeof(uint32_t));
}

static void trade(Worker *w)
{
    RefSlot *slot = toy_slot(gc_load(shared), below(w, SHARED_SLOTS));
    Ref seen = gc_load(slot);
    hold(w, below(w, HELD), gc_compare_exchange(&w->thread.mutator, slot, seen, pick(w)));
}

static void swap_weak_root(Worker *w)
{
    Mutator *m = &w->thread.mutator;
    uint32_t index = below(w, WEAK_ROOTS);
    if (w->weak_roots[index]) {
        Ref ref = gc_load_weak(m, w->weak_roots[index]);
        CHECK(!ref || number_of(ref) == w->weak_numbers[index]);
        hold(w, below(w, HELD), ref);
        gc_weak_root_free(m, w->weak_roots[index]);
    }
    Ref ref = pick(w);
    w->weak_roots[index] = gc_weak_root_new(m, ref);
    w->weak_numbers[index] = number_of(ref);
}

static void use_natively(Worker *w)
{
    Mutator *m = &w->thread.mutator;
    Ref ref = w->thread.roots[HELD] = pick(w);
    if (!ref)
        return;
    uint32_t number = number_of(ref);
    ref = gc_pin(m, ref);
    gc_enter_native(m);
    sched_yield();
    CHECK(number_of(ref) == number);
    gc_leave_native(m);
    CHECK(w->thread.roots[HELD] == ref);
    gc_unpin(m, ref);
    w->thread.roots[HELD] = REF_NULL;
}

/* Finalizable objects come back to life. */
static void drain_pending(Worker *w)
{
    Mutator *m = &w->thread.mutator;
    for (Ref ref = gc_take_pending_references(m); ref;) {
        ToyReference *reference = toy_reference(checked(ref));
        Ref referent = gc_load_weak(m, &reference->referent);
        CHECK((referent != REF_NULL) == (toy_class(ref) == TOY_FINAL));
        if (referent && below(w, 8) == 0)
            hold(w, below(w, HELD), referent);
        ref = toy_exchange(m, &reference->discovered, REF_NULL);
    }
}

static void step(Worker *w)
{
    uint32_t choice = below(w, 10000);
    if (choice < 2500)
        allocate(w);
    else if (choice < 5500)
        load(w);
    else if (choice < 9000)
        store(w);
    else if (choice < 9400)
        copy(w);
    else if (choice < 9850)
        trade(w);
    else if (choice < 9990)
        swap_weak_root(w);
    else if (choice < 9995)
        use_natively(w);
    else
        drain_pending(w);
    gc_poll(&w->thread.mutator);
}

static void *work(void *argument)
{
    Worker *w = argument;
    toy_attach(&w->thread);
    w->shadows = calloc(w->steps + 1, sizeof *w->shadows);
    for (uint32_t i = 1; i <= w->steps; i++) {
        step(w);
        if (i % STEPS_BETWEEN_PRUNINGS == 0)
            hold(w, below(w, HELD), REF_NULL);
    }
    gc_mutator_detach(&w->thread.mutator);
    for (uint32_t i = 1; i <= w->made; i++)
        free(w->shadows[i]);
    free(w->shadows);
    return NULL;
}

/* `collect` adds majors back to back. WEFT_GC_SEED picks another sequence of choices. */
static void run(GcConfig config, uint32_t steps, bool collect)
{
    static Worker workers[THREADS];
    static ToyThread main_thread;
    const char *seed_text = getenv("WEFT_GC_SEED");
    uint64_t seed = seed_text ? strtoull(seed_text, NULL, 10) : 1;
    Mutator *m = &main_thread.mutator;
    toy_init(config);
    toy_attach(&main_thread);
    shared = gc_root_new(m, toy_new(&main_thread, TOY_ARRAY, SHARED_SLOTS));
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.index = i, .steps = steps, .random = toy_random(&seed)};
        cr_assert_eq(pthread_create(&workers[i].handle, NULL, work, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++) {
        while (collect && pthread_tryjoin_np(workers[i].handle, NULL) != 0)
            gc_collect(m);
        gc_enter_native(m);
        if (!collect)
            pthread_join(workers[i].handle, NULL);
        gc_leave_native(m);
    }
    gc_collect(m);
    cr_assert_gt(gc_stats().cycles, 2);
}

TestSuite(shadow, .timeout = 600);

Test(shadow, paced_by_allocation)
{
    run((GcConfig){.max_bytes = 64 * MB, .processors = 2}, 400000, false);
}

Test(shadow, verified_in_a_small_heap)
{
    run((GcConfig){.max_bytes = 12 * MB, .processors = 2, .verify = true}, 200000, false);
}

Test(shadow, majors_back_to_back_on_several_threads)
{
    run((GcConfig){.min_bytes = 128 * MB, .max_bytes = 256 * MB, .processors = 16}, 200000, true);
}

Test(shadow, moving_everything)
{
    run((GcConfig){.max_bytes = 64 * MB, .processors = 4, .stress = true}, 100000, false);
}

Test(shadow, moving_everything_verified)
{
    run((GcConfig){.max_bytes = 64 * MB, .processors = 4, .stress = true, .verify = true}, 40000, false);
}
