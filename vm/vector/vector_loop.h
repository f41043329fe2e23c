/* Runs a VectorProgram. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/vector/program.h"

/* Runs as many rounds as it can of the loop at the thread's PC register, and leaves the slots as the start of
 * the next round expects them. Never polls: it returns true if it has stopped early for that. */
bool vector_loop_run(Thread *t, VectorProgram *program);

static inline uint64_t vector_least_distance(const VectorProgram *program)
{
    return atomic_load_explicit(&program->least_distance, memory_order_relaxed);
}

/* How far apart two ints are, either way round. */
static inline uint32_t vector_distance(int32_t a, int32_t b)
{
    uint32_t ahead = (uint32_t)a - (uint32_t)b;
    return ahead <= INT32_MAX ? ahead : -ahead;
}
