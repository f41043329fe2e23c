/* A thread as the collector sees it.
 *
 * A mutator is either running or in native state. Only a running one may touch the heap or its own roots,
 * and it must poll often. In native state (foreign code, or any wait that may be long) it holds nobody up,
 * and the collector may scan and update its roots. */
#pragma once

#include "gc/compiler.h"
#include "gc/ref.h"

/* The owner switches between the first two by CAS. Every other change is made under the world's lock. */
enum {
    MUTATOR_RUNNING,
    MUTATOR_NATIVE,
    MUTATOR_WANTED, /* Running, and a stop or handshake is waiting for its next poll. */
    MUTATOR_DORMANT /* Not running, and passed by one: it must catch up before it runs again. */
};

typedef struct Mutator {
    /* `stack_limit`, or 0 while a poll is wanted. So one compare is both stack check and poll. */
    _Atomic uintptr_t poll_limit;
    /* The allocation buffer, which is zeroed: the next object's Ref and the end, in words. */
    Ref cursor;
    Ref buffer_end;
    bool marking;  /* Changes only while this mutator polls or is in native state. */
    bool stressed; /* GcConfig.stress. */
    _Atomic uint32_t status;
    uintptr_t stack_limit;
    struct MutatorState *state; /* Private to gc. */
} Mutator;

/* Registers the calling thread, whose Mutator is zeroed. It is running on return. */
void gc_mutator_attach(Mutator *m, uintptr_t stack_limit);
/* The calling thread is running, and never touches the heap again. */
void gc_mutator_detach(Mutator *m);
/* By the owner. `stack_limit` is not 0. A wanted poll stays wanted. */
void gc_mutator_set_stack_limit(Mutator *m, uintptr_t stack_limit);

/* Pairs with itself, as it is called by the owner and by the collector: each sees what the other last wrote
 * to the mutator's roots. */
static inline bool gc_change_status(Mutator *m, uint32_t from, uint32_t to)
{
    return atomic_compare_exchange_strong_explicit(&m->status, &from, to, memory_order_acq_rel,
                                                   memory_order_relaxed);
}

void gc_enter_native_slow(Mutator *m);
void gc_leave_native_slow(Mutator *m);

static inline void gc_enter_native(Mutator *m)
{
    if (unlikely(!gc_change_status(m, MUTATOR_RUNNING, MUTATOR_NATIVE)))
        gc_enter_native_slow(m);
}

/* Waits for any stop to end. May collect. */
static inline void gc_leave_native(Mutator *m)
{
    if (unlikely(m->stressed || !gc_change_status(m, MUTATOR_NATIVE, MUTATOR_RUNNING)))
        gc_leave_native_slow(m);
}

/* In native state: whether no stop or handshake has begun since the mutator entered it. If so, its roots are
 * as it left them, and the primitives that it has just read through them are those a running mutator would
 * have. If not, they are arbitrary; the reads themselves are harmless, as the heap stays mapped. */
static inline bool gc_is_undisturbed(const Mutator *m)
{
    /* Keeps those reads before this one. Pairs with the gc_change_status that makes the mutator dormant. */
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&m->status, memory_order_relaxed) == MUTATOR_NATIVE;
}

bool gc_is_running(const Mutator *m);

/* By the owner, also in a signal handler: makes its next poll call gc_host_polled. A stop or handshake that
 * passes while it is in native state takes the request back. */
static inline void gc_request_poll(Mutator *m)
{
    atomic_store_explicit(&m->poll_limit, 0, memory_order_relaxed);
}

void gc_poll_slow(Mutator *m);

/* May collect. */
static inline void gc_poll(Mutator *m)
{
    if (unlikely(atomic_load_explicit(&m->poll_limit, memory_order_relaxed) == 0))
        gc_poll_slow(m);
}

/* Returns when every other mutator is stopped at a poll or in native state, with its roots current, so that
 * the caller may read their stacks. May collect. Until gc_world_resume the caller must not allocate, poll or
 * take a lock that a stopped thread may hold. */
void gc_world_stop(Mutator *m);
void gc_world_resume(Mutator *m);
/* Between those two: whether another mutator wants to run, rather than being busy in native state. */
bool gc_is_held(const Mutator *m);

/* The same for at most one other mutator, while the rest run on. It has three steps, so that the caller can
 * make the request under whatever lock keeps `other` attached, and wait without that lock. Only gc_hold_begin
 * may collect. When gc_hold_await returns, `other` is stopped or has detached. gc_world_resume ends the hold.
 */
void gc_hold_begin(Mutator *m);
void gc_hold_request(Mutator *other);
void gc_hold_await(void);
