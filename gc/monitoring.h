/* What a monitoring program may ask of the collector, beyond gc_stats. */
#pragma once

#include "gc/mutator.h"

/* The size of all the objects that `m` has allocated. From any thread, while `m` stays attached. */
uint64_t gc_allocated_bytes(const Mutator *m);

/* A time for which a cycle stopped the world. The times are those of the monotonic clock. */
typedef struct {
    uint64_t number; /* From 1; the last of a finished cycle is GcStats.pauses. */
    uint64_t start_nanos, end_nanos;
} GcPause;

/* Only the last few are remembered: for any other number, the result's is 0. From any thread. */
GcPause gc_pause_numbered(uint64_t number);

/* Changes GcConfig.log. From any thread. */
void gc_set_logging(bool on);
