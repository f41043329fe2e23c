/* The reachable objects, counted by class. */
#pragma once

#include "runtime/base/hash_index.h"
#include "runtime/stacks/thread.h"

typedef struct {
    Class *class;
    uint64_t instances, size_bytes;
} ClassTally;

/* Has a tally for each class whose mirror or instance is reachable, and for its superclasses. Its classes may
 * be unloaded once the world resumes. */
typedef struct {
    VECTOR(ClassTally) tallies; /* The first has no class. */
    HashIndex index;
} Histogram;

/* These two are called between threads_stop and gc_world_resume. Within one stop, a later walk visits no
 * object that an earlier one did not. */
void heap_visit_reachable(Thread *t, void (*visit)(Ref object, void *context), void *context);
Histogram histogram_take(Thread *t);

/* Of the class's tally; 0 if it has none. */
uint32_t histogram_position(const Histogram *histogram, const Class *class);
void histogram_free(Histogram *histogram);

/* Appends the table that `jmap -histo` prints. May collect. */
void histogram_describe(Thread *t, Buffer *text);
