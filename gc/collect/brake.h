/* Slows the mutators that outrun the collector, when helping it is not enough or not possible. */
#pragma once

#include "gc/memory/heap.h"

/* By the pacer, after each allocation: mutators are `excess_bytes` past the point at which braking starts.
 * `scale_bytes` more would bring all mutators together down to a gigabyte a second. */
void brake_set_locked(size_t excess_bytes, size_t scale_bytes);
/* When a cycle ends: lets every waiting mutator go on. */
void brake_release_locked(void);

/* By a running mutator before it takes `size_bytes`: waits for its turn in native state. May collect. */
void brake_await_turn(Mutator *m, size_t size_bytes);
/* How long mutators have waited since the last call, added up. */
uint64_t brake_take_waited_nanos(void);
