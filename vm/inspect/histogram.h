/* The reachable objects, counted by class. */
#pragma once

#include "runtime/stacks/thread.h"

typedef struct {
    Class *class; /* Null in a free entry. */
    uint64_t instances, size_bytes;
} ClassTally;

/* Has an entry for each class whose mirror or instance is reachable, and for its superclasses. Open
 * addressing; release it with free(histogram.entries). Its classes may be unloaded once the world resumes. */
typedef struct {
    ClassTally *entries;
    uint32_t capacity, count;
} Histogram;

/* These two are called between threads_stop and gc_world_resume. Within one stop, a later walk visits no
 * object that an earlier one did not. */
void heap_visit_reachable(Thread *t, void (*visit)(Ref object, void *context), void *context);
Histogram histogram_take(Thread *t);

/* The class's entry, or the free one where it belongs. */
ClassTally *histogram_find(const Histogram *histogram, const Class *class);

/* Appends the table that `jmap -histo` prints. May collect. */
void histogram_describe(Thread *t, Buffer *text);
