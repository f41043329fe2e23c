/* The optimiser: from hot first-level code to optimised code. */
#pragma once

#include "runtime/base/util.h"
#include "vm/code/optimized.h"
#include "vm/optimize/build/accepts.h"
#include "vm/optimize/graph/graph.h"

typedef struct {
    Code *source;
    uint32_t entry_site; /* Not 0 when a running loop enters. */
    uint32_t attempts;   /* How often that has been optimised before. */
    Plan *plan;          /* To write or to follow, or null. */
    IsPacked *is_packed; /* As in Graph. */
    bool is_stopgap;     /* As in Graph. */
    bool has_probation;  /* The code is to end in a `probation` instruction. */
    bool lacked_memory;  /* Set if that is why no code was made. */
} Job;

/* Returns code that is not yet published, or null if none can be made. May collect, and throws nothing.
 * Nothing keeps its constants until it is installed, so the caller must not poll before that. */
Code *optimize(Thread *t, Job *job);
void optimized_code_free(Code *code);
