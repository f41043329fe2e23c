/* The set of mutators, and the stops and handshakes that change what they must do.
 *
 * Invariants: a mutator's copy of the phase changes only while it is out of the active set; the roots task
 * of a stop is done for a mutator before it runs again, and for all of them before the next stop. */
#pragma once

#include "gc/collect/work.h"
#include "gc/memory/heap.h"

#include <sys/queue.h>

typedef enum {
    PHASE_IDLE,
    PHASE_MARKING,
    PHASE_CLEARING, /* Marks are final, but dead referents and weak roots are not all cleared yet. */
} Phase;

typedef enum {
    ROOTS_KEEP,
    ROOTS_MARK_YOUNG,
    ROOTS_MARK_ALL,
    ROOTS_HEAL_YOUNG,
    ROOTS_HEAL_ALL,
} RootsTask;

typedef struct MutatorState {
    bool clearing;
    bool attention_wanted;    /* Under the world's lock. */
    bool held;                /* Waiting for a stop to end. Under the same lock. */
    uint32_t buffer_words;    /* Of the last refill. */
    uint32_t hidden_words;    /* Of its buffer, beyond the end that gc_limit_buffer has set. */
    Packet *log;              /* What this mutator has marked. Flushed when it leaves the active set. */
    uint64_t allocated_words; /* What is left of its buffer counts too. */
    _Atomic uint32_t buffer_changes; /* Lets other threads read that sum while the mutator runs. */
    Mutator *mutator;
    LIST_ENTRY(MutatorState) active_link, all_link;

    pthread_mutex_t roots_lock; /* Held by whoever does the roots task, and guards the next two. */
    uint64_t roots_epoch;       /* Of the last task done. */
    bool roots_all_old;         /* Found so by a mark, and the mutator has not run since. */
} MutatorState;

typedef struct {
    const char *name;
    /* Runs on any thread while no mutator does, in constant time. False cancels the other two fields. */
    bool (*action)(void);
    Phase phase;
    RootsTask roots;
} Stop;

/* These are for the collector's thread. world_stop returns the action's result, once the roots task is done
 * for every mutator. */
bool world_stop(const Stop *stop);
/* Returns when every mutator has polled, flushed its log and taken up `phase`. Holds none of them, unless
 * there are so many that they would keep each other from a core. */
void world_handshake(Phase phase);
/* Calls `inspect` while no mutator runs. Only it may call world_visit_roots. */
void world_inspect(void (*inspect)(void *context), void *context);
void world_visit_roots(void (*visit)(Ref *root, void *context), void *context);

/* Gives up the rest of the allocation buffer for another, whose first `used_words` are taken. By the owner,
 * or in its roots task. */
void world_replace_buffer(Mutator *m, Extent buffer, uint32_t used_words);

/* How many mutators have run since the last stop or handshake. */
unsigned world_active_count(void);
/* gc_leave_native, without the cycles that stress mode adds. */
void world_leave_native(Mutator *m);
