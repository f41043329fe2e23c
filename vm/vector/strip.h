/* The state of a vector loop while it runs, and the parts that act on it. */
#pragma once

#include "runtime/classes/value.h"
#include "vm/vector/program.h"

typedef struct {
    /* Of a linear value, in the strip's first round; of a carried one, `start` alone. As op_fold holds them.
     */
    int64_t start, stride;
    void *lanes; /* Its own have room for one more before the first. */
} StripValue;

typedef struct {
    const VectorProgram *program;
    uint32_t count; /* Of lanes. */
    uint32_t rounds_done;
    bool has_widest_vectors;
    StripValue values[MAX_VECTOR_STEPS];
} Strip;

static inline const StripValue *strip_input(const Strip *strip, const VectorStep *step, unsigned index)
{
    return &strip->values[step->inputs[index]];
}

static inline StripValue *strip_value(Strip *strip, const VectorStep *step)
{
    return &strip->values[step - strip->program->steps];
}

/* For how many rounds a linear value stays from `min` to `max`, up to INT32_MAX. */
uint32_t rounds_within(const StripValue *value, int64_t min, int64_t max);

/* Each of these runs one step. Those that can fail return the number of lanes before the first that does. */

/* kernels.c */
void strip_fill(Strip *strip, const VectorStep *step);        /* A linear value. */
uint32_t strip_compute(Strip *strip, const VectorStep *step); /* A map or a test. */

/* chains.c */
uint32_t strip_run_links(Strip *strip, const VectorStep *carried, unsigned link_count);
void strip_update(Strip *strip, const VectorStep *step);

/* accesses.c */

/* How many rounds stay inside the arrays that they walk, if at most `rounds` are wanted. */
uint32_t accesses_rounds(const Strip *strip, uint32_t rounds);
/* How many of those may be in one strip, so that none reads or overwrites too early what another stores. */
uint32_t accesses_lanes(const Strip *strip, uint32_t rounds);
uint32_t strip_load(Strip *strip, const VectorStep *step);
/* The element at which a step that walks an array starts. */
void *strip_first_element(const Strip *strip, const VectorStep *step);
void strip_store(Strip *strip, const VectorStep *step);
