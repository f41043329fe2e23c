/* What a monitoring program may ask of the collector, beyond gc_stats. */
#pragma once

#include "gc/mutator.h"

/* The size of all the objects that `m` has allocated. From any thread, while `m` stays attached. */
uint64_t gc_allocated_bytes(const Mutator *m);

/* Changes GcConfig.log. From any thread. */
void gc_set_logging(bool on);
