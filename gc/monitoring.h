/* What a monitoring program may ask of the collector, beyond gc_stats. */
#pragma once

#include "gc/gc.h"
#include "gc/mutator.h"

/* The size of all the objects that `m` has allocated. From any thread, while `m` stays attached. */
uint64_t gc_allocated_bytes(const Mutator *m);

/* By the owner: makes gc_try_allocate fail for the object that would end beyond `size_bytes` from here, so
 * that it can be sampled. The limit holds until the next gc_allocate. */
void gc_limit_buffer(Mutator *m, uint64_t size_bytes);

/* Only the last few finished cycles are remembered: for any other number, the result's is 0. From any thread.
 */
GcCycle gc_cycle_numbered(uint64_t number);

/* A time for which a cycle stopped the world. The times are those of the monotonic clock. */
typedef struct {
    uint64_t number; /* From 1; the last of a finished cycle is GcStats.pauses. */
    uint64_t start_nanos, end_nanos;
    const char *name; /* As in the log. */
} GcPause;

/* Only the last few are remembered: for any other number, the result's is 0. From any thread. */
GcPause gc_pause_numbered(uint64_t number);

typedef enum {
    GC_GROUP_MINOR,
    GC_GROUP_AWAITED, /* Majors that a program, a tool or an allocation without room asked for. */
    GC_GROUP_MAJOR,   /* The other majors. */
    GC_GROUP_COUNT,
} GcGroup;

typedef struct {
    GcStats stats;
    size_t young_bytes;       /* The part of those in use that was allocated since the last cycle began. */
    size_t young_limit_bytes; /* Beyond it, a minor is due. */
    size_t table_bytes;       /* Of mark bits and cards, for the committed part of the heap. */
    struct {
        uint64_t cycles, pause_nanos;
    } groups[GC_GROUP_COUNT]; /* Of the finished cycles. */
    GcCause last_cause;       /* Of the latest of those, if there is one. */
    bool collecting;
    GcCause cause; /* Of the cycle that is under way. */
} GcDetails;

/* From any thread. */
GcDetails gc_details(void);

/* From now on the collector's thread calls `watcher` before it asks for a pause, and again after the pause.
 * It holds no lock then. From any thread. */
void gc_watch_pauses(void (*watcher)(bool starting));

/* Changes GcConfig.log. From any thread. */
void gc_set_logging(bool on);
