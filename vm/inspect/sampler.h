/* Samples of where threads spend CPU time, for -Xprof and for flight recordings. docs/profiling.md says what
 * they see. Until one of those starts there is no timer and no signal handler. */
#pragma once

#include "runtime/stacks/thread.h"

typedef enum {
    SAMPLER_FOR_PROFILE,
    SAMPLER_FOR_RECORDINGS,
    SAMPLER_USERS,
} SamplerUser;

/* `nanos` is the CPU time that the sample stands for. `thread` is the caller, or is stopped. Must not
 * collect. */
typedef void SampleTaker(const Thread *thread, int64_t nanos);

/* Whether something else in the process handles the sampler's signal. */
bool sampler_has_rival(void);
/* Also changes the interval. Samples come at the shortest that any user wants. From any thread. */
void sampler_start(SamplerUser user, SampleTaker *take, int64_t interval_nanos);
/* The taker may still be called for a moment. */
void sampler_stop(SamplerUser user);
/* Takes the samples that are due from threads that are still in native code. Stops the world. */
void sampler_catch_up(Thread *t);

typedef struct {
    const Method *method;
    uint32_t bci;
    bool is_inlined;
} SampledFrame;

/* Empty when zeroed. */
typedef struct {
    VECTOR(SampledFrame) frames; /* Innermost first. */
    bool is_cut;                 /* There were more. */
} SampledStack;

/* Fills `stack` anew. Hidden frames are left out, as in a stack trace. */
void sampler_walk(const Thread *thread, uint32_t max_depth, SampledStack *stack);
