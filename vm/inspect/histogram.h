/* The reachable objects, counted by class. */
#pragma once

#include "runtime/stacks/thread.h"

typedef struct {
    Class *class; /* Null in a free entry. */
    uint64_t instances, size_bytes;
} ClassTally;

/* Has an entry for each class whose mirror or instance is reachable, and for its superclasses. Open
 * addressing; release it with free(census.entries). Its classes may be unloaded once the world resumes. */
typedef struct {
    ClassTally *entries;
    uint32_t capacity, count;
} HeapCensus;

/* These two are called between threads_stop and gc_world_resume. Within one stop, a later walk visits no
 * object that an earlier one did not. */
void heap_visit_reachable(Thread *t, void (*visit)(Ref object, void *context), void *context);
HeapCensus heap_census_take(Thread *t);

/* The class's entry, or the free one where it belongs. */
ClassTally *heap_census_find(const HeapCensus *census, const Class *class);

/* Appends the table that `jmap -histo` prints. May collect. */
void heap_census_describe(Thread *t, Buffer *text);
