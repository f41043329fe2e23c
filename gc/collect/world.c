/* Mutators that may be running form the active set. A gathering empties it: those in native state are made
 * dormant on the spot, and the others at their next poll. A dormant mutator rejoins when it next wants to
 * run, which during a stop means waiting. So a stop costs nothing for threads that stay parked.
 *
 * A crowd is many more runnable mutators than processors. While they run, the last of them gets a core only
 * after all the others' time slices, so nothing here waits for a crowd without holding it. */
#include "gc/collect/world.h"

#include "gc/attention.h"
#include "gc/collect/collector.h"
#include "gc/collect/stress.h"
#include "gc/host.h"
#include "gc/memory/forward.h"
#include "gc/monitoring.h"
#include "gc/unloading.h"

#include <assert.h>
#include <sched.h>
#include <stdlib.h>

#define CROWD_PER_PROCESSOR 3

typedef LIST_HEAD(, MutatorState) MutatorList;

static struct {
    /* Held from the start of a gathering to the end of its roots task. Taken only in native state. */
    pthread_mutex_t gathering_lock;

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t gathered;
    /* A futex, since to broadcast a condition may mean waiting until its last wakers have had a core. */
    _Atomic uint32_t resumptions;
    MutatorList active;
    _Atomic unsigned active_count;
    unsigned awaited; /* Mutators in MUTATOR_WANTED. */
    unsigned held;    /* Mutators waiting to rejoin. */
    unsigned queued;  /* How many of those had no core to expect when the last stop ended. */
    bool stopped;
    const Stop *stop; /* For the last mutator to arrive to carry out. */
    bool stop_result;
    uint64_t resumed_nanos;
    Mutator *stopper; /* Between gc_world_stop or gc_hold_begin, and gc_world_resume. */
    /* The one mutator that is stopped while the others run. Only its address counts: it may have detached. */
    const Mutator *singled_out;
    Phase phase;
    RootsTask roots_task;
    uint64_t roots_epoch;
} world = {
    .gathering_lock = PTHREAD_MUTEX_INITIALIZER,
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .gathered = PTHREAD_COND_INITIALIZER,
};

/* Every attached mutator. The lock is dropped between two visits, so that threads can come and go. */
static struct {
    pthread_mutex_t lock;
    MutatorList all;
    MutatorState *cursor; /* The next to be visited. */
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Allocation buffers */

/* The count of changes is odd during one, and a reader that overlaps one reads again. */
void world_replace_buffer(Mutator *m, Extent buffer, uint32_t used_words)
{
    MutatorState *state = m->state;
    uint32_t changes = atomic_load_explicit(&state->buffer_changes, memory_order_relaxed);
    atomic_store_explicit(&state->buffer_changes, changes + 1, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    state->allocated_words += (uint64_t)buffer.words - (m->buffer_end - m->cursor);
    state->hidden_words = 0;
    m->cursor = buffer.start + used_words;
    m->buffer_end = buffer.start + buffer.words;
    atomic_store_explicit(&state->buffer_changes, changes + 2, memory_order_release);
}

/* It races with the owner on purpose. Outside a change of buffer, each allocation writes just one of the
 * words. */
__attribute__((no_sanitize_thread)) uint64_t gc_allocated_bytes(const Mutator *m)
{
    const MutatorState *state = m->state;
    for (;; sched_yield()) {
        /* The load pairs with the last store in world_replace_buffer, and the fence with its fence. */
        uint32_t changes = atomic_load_explicit(&state->buffer_changes, memory_order_acquire);
        uint64_t words = state->allocated_words - (m->buffer_end - m->cursor);
        atomic_thread_fence(memory_order_acquire);
        if (changes % 2 == 0 && changes == atomic_load_explicit(&state->buffer_changes, memory_order_relaxed))
            return words * WORD_BYTES;
    }
}

/* Roots tasks */

typedef struct {
    Packet **log;
    bool all_old;
} RootMarking;

static void mark_root(Ref *root, void *context)
{
    RootMarking *marking = context;
    marking->all_old &= *age_of(*root) == AGE_OLD;
    work_shade(marking->log, *root);
}

static void heal_root(Ref *root, void *context)
{
    (void)context;
    if (gc_is_stale_in(gc_heap_base, *root))
        *root = forward(*root);
}

/* With the mutator's roots lock, and while no stop can complete. */
static void catch_up_locked(MutatorState *state, Packet **log)
{
    if (state->roots_epoch == world.roots_epoch)
        return;
    state->roots_epoch = world.roots_epoch;
    RootsTask task = world.roots_task;
    if (state->roots_all_old && (task == ROOTS_MARK_YOUNG || task == ROOTS_HEAL_YOUNG))
        return;
    Mutator *m = state->mutator;
    if (task == ROOTS_HEAL_YOUNG || task == ROOTS_HEAL_ALL) {
        gc_host_visit_roots(m, heal_root, NULL);
        return;
    }
    /* The buffer is in a region that is now being collected. */
    world_replace_buffer(m, (Extent){0}, 0);
    state->buffer_words /= 4;
    RootMarking marking = {log, true};
    gc_host_visit_roots(m, mark_root, &marking);
    state->roots_all_old = marking.all_old;
}

/* Calls `visit` with each mutator's roots lock held. The caller holds the gathering lock. */
static void for_each_mutator(void (*visit)(MutatorState *state, void *context), void *context)
{
    pthread_mutex_lock(&registry.lock);
    registry.cursor = LIST_FIRST(&registry.all);
    for (MutatorState *state; (state = registry.cursor);) {
        registry.cursor = LIST_NEXT(state, all_link);
        pthread_mutex_lock(&state->roots_lock);
        pthread_mutex_unlock(&registry.lock);
        visit(state, context);
        pthread_mutex_unlock(&state->roots_lock);
        pthread_mutex_lock(&registry.lock);
    }
    pthread_mutex_unlock(&registry.lock);
}

static void catch_up_for(MutatorState *state, void *log)
{
    catch_up_locked(state, log);
}

/* Leaving and joining the active set */

static bool is_crowd(unsigned mutators)
{
    return mutators > CROWD_PER_PROCESSOR * gc_heap.config.processors;
}

static void resume_locked(void)
{
    world.stopped = false;
    world.singled_out = NULL;
    /* The thread that ends the stop has one of the cores. */
    unsigned free_cores = (unsigned)gc_max(gc_heap.config.processors - 1, 1);
    world.queued = is_crowd(world.held) ? world.held - free_cores : 0;
    world.resumptions++;
    if (world.held)
        gc_futex_wake_all(&world.resumptions);
}

static void await_resumption_locked(void)
{
    uint32_t seen = world.resumptions;
    pthread_mutex_unlock(&world.lock);
    gc_futex_wait(&world.resumptions, seen);
    pthread_mutex_lock(&world.lock);
}

static void carry_out_stop_locked(void)
{
    assert(world.stopped && LIST_EMPTY(&world.active));
    const Stop *stop = world.stop;
    world.stop = NULL;
    world.stop_result = stop->action();
    if (world.stop_result) {
        world.phase = stop->phase;
        if (stop->roots != ROOTS_KEEP) {
            world.roots_task = stop->roots;
            world.roots_epoch++;
        }
    }
    world.resumed_nanos = gc_nanos();
    resume_locked();
}

/* The gatherer wakes only when the mutators that it held are running, or of a crowd enough to fill the cores,
 * so it never takes their core first. */
static bool is_gathered_locked(void)
{
    return world.awaited == 0 && (world.stopped || world.singled_out || world.held <= world.queued);
}

static void unlock_and_notify(void)
{
    bool gathered = is_gathered_locked();
    pthread_mutex_unlock(&world.lock);
    if (gathered)
        pthread_cond_signal(&world.gathered);
}

static void deactivate_locked(MutatorState *state)
{
    LIST_REMOVE(state, active_link);
    world.active_count--;
    work_flush(&state->log);
}

/* By the owner, which is running. */
static void depart_locked(MutatorState *state)
{
    deactivate_locked(state);
    if (atomic_exchange(&state->mutator->status, MUTATOR_DORMANT) == MUTATOR_WANTED && --world.awaited == 0 &&
        world.stop)
        carry_out_stop_locked();
}

static void restore_poll_limit_locked(Mutator *m)
{
    atomic_store_explicit(&m->poll_limit, m->state->attention_wanted ? 0 : m->stack_limit,
                          memory_order_relaxed);
}

static bool must_wait_locked(const Mutator *m)
{
    return world.stopped ? world.stopper != m : world.singled_out == m;
}

static void join_locked(Mutator *m)
{
    if (must_wait_locked(m)) {
        if (is_gathered_locked())
            pthread_cond_signal(&world.gathered);
        world.held++;
        m->state->held = true;
        while (must_wait_locked(m))
            await_resumption_locked();
        m->state->held = false;
        if (world.held-- > world.queued)
            world.resumed_nanos = gc_nanos();
    }
    MutatorState *state = m->state;
    LIST_INSERT_HEAD(&world.active, state, active_link);
    world.active_count++;
    m->marking = world.phase == PHASE_MARKING;
    state->clearing = world.phase == PHASE_CLEARING;
    restore_poll_limit_locked(m);
    atomic_store_explicit(&m->status, MUTATOR_RUNNING, memory_order_relaxed);
}

static void rejoin_and_unlock(Mutator *m)
{
    MutatorState *state = m->state;
    join_locked(m);
    unlock_and_notify();
    pthread_mutex_lock(&state->roots_lock);
    catch_up_locked(state, &state->log);
    state->roots_all_old = false;
    work_flush(&state->log);
    pthread_mutex_unlock(&state->roots_lock);
}

/* Gatherings */

static void evict_locked(MutatorState *state, bool even_running)
{
    do {
        if (gc_change_status(state->mutator, MUTATOR_NATIVE, MUTATOR_DORMANT)) {
            deactivate_locked(state);
            return;
        }
        if (!even_running)
            return;
    } while (!gc_change_status(state->mutator, MUTATOR_RUNNING, MUTATOR_WANTED));
    world.awaited++;
    atomic_store_explicit(&state->mutator->poll_limit, 0, memory_order_relaxed);
}

static void evict_all_locked(bool even_running)
{
    for (MutatorState *state = LIST_FIRST(&world.active), *next; state; state = next) {
        next = LIST_NEXT(state, active_link);
        evict_locked(state, even_running);
    }
}

static void await_gathered_locked(void)
{
    while (!is_gathered_locked())
        pthread_cond_wait(&world.gathered, &world.lock);
}

/* Every mutator has been evicted under this hold of the lock. Releases the gathering lock too. */
static bool stop_and_unlock(const Stop *stop, uint64_t start_nanos)
{
    world.stopped = true;
    world.stop = stop;
    if (world.awaited == 0)
        carry_out_stop_locked();
    await_gathered_locked();
    bool result = world.stop_result;
    uint64_t pause_nanos = world.resumed_nanos - start_nanos;
    pthread_mutex_unlock(&world.lock);

    if (result && stop->roots != ROOTS_KEEP) {
        Packet *log = NULL;
        for_each_mutator(catch_up_for, &log);
        work_flush(&log);
    }
    pthread_mutex_unlock(&world.gathering_lock);
    collector_note_pause(stop->name, start_nanos, pause_nanos);
    return result;
}

bool world_stop(const Stop *stop)
{
    collector_announce_pause(true);
    pthread_mutex_lock(&world.gathering_lock);
    pthread_mutex_lock(&world.lock);
    evict_all_locked(false); /* Threads that merely ran lately may be many: nobody waits for this pass. */
    uint64_t start_nanos = gc_nanos();
    evict_all_locked(true);
    bool result = stop_and_unlock(stop, start_nanos);
    collector_announce_pause(false);
    return result;
}

static bool do_nothing(void)
{
    return true;
}

void world_handshake(Phase phase)
{
    pthread_mutex_lock(&world.gathering_lock);
    pthread_mutex_lock(&world.lock);
    world.phase = phase;
    evict_all_locked(true);
    if (is_crowd(world.awaited)) {
        stop_and_unlock(&(Stop){"Pause Handshake", do_nothing, phase, ROOTS_KEEP}, gc_nanos());
        return;
    }
    await_gathered_locked();
    pthread_mutex_unlock(&world.lock);
    pthread_mutex_unlock(&world.gathering_lock);
}

static void hold_world(Mutator *stopper)
{
    pthread_mutex_lock(&world.gathering_lock);
    pthread_mutex_lock(&world.lock);
    world.stopped = true;
    world.stopper = stopper;
    evict_all_locked(true);
    await_gathered_locked();
    pthread_mutex_unlock(&world.lock);
}

static void release_world(void)
{
    pthread_mutex_lock(&world.lock);
    world.stopper = NULL;
    resume_locked();
    await_gathered_locked(); /* Or a loop of stops could starve the others. */
    pthread_mutex_unlock(&world.lock);
    pthread_mutex_unlock(&world.gathering_lock);
}

void world_inspect(void (*inspect)(void *context), void *context)
{
    hold_world(NULL);
    inspect(context);
    release_world();
}

typedef struct {
    GcRootVisitor visit;
    void *context;
} RootVisit;

static void visit_roots_of(MutatorState *state, void *context)
{
    const RootVisit *visit = context;
    gc_host_visit_roots(state->mutator, visit->visit, visit->context);
}

void world_visit_roots(GcRootVisitor visit, void *context)
{
    for_each_mutator(visit_roots_of, &(RootVisit){visit, context});
}

static void visit_mutator(MutatorState *state, void *context)
{
    void (**visit)(Mutator *) = context;
    (*visit)(state->mutator);
}

void gc_visit_mutators(void (*visit)(Mutator *m))
{
    for_each_mutator(visit_mutator, (void *)&visit);
}

unsigned world_active_count(void)
{
    return atomic_load_explicit(&world.active_count, memory_order_relaxed);
}

void gc_world_stop(Mutator *m)
{
    gc_enter_native(m);
    hold_world(m);
    world_leave_native(m);
}

/* With the gathering lock, every mutator's roots are current and nobody waits for the caller to poll. */
void gc_hold_begin(Mutator *m)
{
    gc_enter_native(m);
    pthread_mutex_lock(&world.gathering_lock);
    pthread_mutex_lock(&world.lock);
    world.stopper = m;
    pthread_mutex_unlock(&world.lock);
    world_leave_native(m);
}

void gc_hold_request(Mutator *other)
{
    pthread_mutex_lock(&world.lock);
    assert(world.stopper && world.stopper != other && !world.singled_out);
    world.singled_out = other;
    if (other->status != MUTATOR_DORMANT)
        evict_locked(other->state, true);
    pthread_mutex_unlock(&world.lock);
}

void gc_hold_await(void)
{
    pthread_mutex_lock(&world.lock);
    await_gathered_locked();
    pthread_mutex_unlock(&world.lock);
}

void gc_world_resume(Mutator *m)
{
    (void)m;
    assert(world.stopper == m);
    release_world();
}

bool gc_is_held(const Mutator *m)
{
    pthread_mutex_lock(&world.lock);
    bool held = m->state->held;
    pthread_mutex_unlock(&world.lock);
    return held;
}

/* The mutator's side */

void gc_mutator_attach(Mutator *m, uintptr_t stack_limit)
{
    MutatorState *state = gc_zeroed(sizeof *state);
    state->mutator = m;
    pthread_mutex_init(&state->roots_lock, NULL);
    m->state = state;
    m->stressed = gc_heap.config.stress;
    m->stack_limit = stack_limit;

    pthread_mutex_lock(&world.lock);
    join_locked(m);
    state->roots_epoch = world.roots_epoch;
    unlock_and_notify();

    pthread_mutex_lock(&registry.lock);
    LIST_INSERT_HEAD(&registry.all, state, all_link);
    pthread_mutex_unlock(&registry.lock);
}

void gc_mutator_detach(Mutator *m)
{
    MutatorState *state = m->state;
    assert(gc_is_running(m));
    pthread_mutex_lock(&registry.lock);
    if (registry.cursor == state)
        registry.cursor = LIST_NEXT(state, all_link);
    LIST_REMOVE(state, all_link);
    pthread_mutex_unlock(&registry.lock);
    /* Waits out a visit that began before the removal. */
    pthread_mutex_lock(&state->roots_lock);
    pthread_mutex_unlock(&state->roots_lock);

    pthread_mutex_lock(&world.lock);
    depart_locked(state);
    unlock_and_notify();

    pthread_mutex_destroy(&state->roots_lock);
    free(state);
    m->state = NULL;
    m->cursor = m->buffer_end = REF_NULL;
}

void gc_mutator_set_stack_limit(Mutator *m, uintptr_t stack_limit)
{
    uintptr_t previous = m->stack_limit;
    m->stack_limit = stack_limit;
    atomic_compare_exchange_strong(&m->poll_limit, &previous, stack_limit);
}

void gc_mutator_want_attention(Mutator *m, bool wanted)
{
    pthread_mutex_lock(&world.lock);
    m->state->attention_wanted = wanted;
    /* Its next poll restores the limit, if that is no longer wanted. */
    atomic_store_explicit(&m->poll_limit, 0, memory_order_relaxed);
    pthread_mutex_unlock(&world.lock);
}

void gc_enter_native_slow(Mutator *m)
{
    assert(gc_is_running(m));
    pthread_mutex_lock(&world.lock);
    depart_locked(m->state);
    unlock_and_notify();
}

static NOINLINE void leave_native_slow(Mutator *m)
{
    assert(!gc_is_running(m));
    pthread_mutex_lock(&world.lock);
    rejoin_and_unlock(m);
}

void world_leave_native(Mutator *m)
{
    if (unlikely(!gc_change_status(m, MUTATOR_NATIVE, MUTATOR_RUNNING)))
        leave_native_slow(m);
}

static COLD NOINLINE void stress_native_return(Mutator *m)
{
    pthread_mutex_lock(&world.lock);
    bool holds_world = world.stopper == m;
    pthread_mutex_unlock(&world.lock);
    if (!holds_world)
        stress_count_work(m, 0);
}

void gc_leave_native_slow(Mutator *m)
{
    world_leave_native(m);
    if (unlikely(gc_heap.config.stress))
        stress_native_return(m);
}

bool gc_is_running(const Mutator *m)
{
    if (!m->state)
        return false;
    uint32_t status = atomic_load_explicit(&m->status, memory_order_relaxed);
    return status == MUTATOR_RUNNING || status == MUTATOR_WANTED;
}

void gc_poll_slow(Mutator *m)
{
    assert(gc_is_running(m));
    pthread_mutex_lock(&world.lock);
    if (atomic_load_explicit(&m->status, memory_order_relaxed) == MUTATOR_WANTED) {
        depart_locked(m->state);
        rejoin_and_unlock(m);
    } else {
        restore_poll_limit_locked(m);
        pthread_mutex_unlock(&world.lock);
    }
    gc_host_polled(m);
}
