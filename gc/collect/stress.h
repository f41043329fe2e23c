/* Stress mode: cycles at arbitrary allocations and returns from native state, to expose references that are
 * held across a collection without being roots. */
#pragma once

#include "gc/memory/heap.h"

/* Counts one chance to collect, at which `size_bytes` are about to be allocated. May collect. */
void stress_count_work(Mutator *m, size_t size_bytes);
/* A small, varying size for an allocation buffer, so that most allocation sites meet the slow path. */
uint32_t stress_buffer_words(void);
