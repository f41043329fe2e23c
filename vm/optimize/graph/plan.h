/* A plan is what the optimiser was told while it made one piece of code: counts, receiver classes, what was
 * resolved. Told the same in another run, it makes code of the same shape, which a pack can then run.
 *
 * Whatever the builder learns from the running program passes through these functions. Without a plan they
 * return what they are given, while one is being written they also note it, and while one is being followed
 * they return the next note instead.
 *
 * Invariant: a plan only chooses among things that are right to do. If it asks for what is not possible, the
 * attempt fails. So a plan of another program, or one that has lost its place, can waste time but do no harm.
 */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"
#include "vm/optimize/graph/keys.h"

/* What a pack needs to know of a site beyond its instruction. */
typedef struct {
    bool hides_constant; /* Its constant comes from the running program, and not from bytecode. */
    bool is_branch;
    uint8_t taken_percent;
} SiteNote;

/* To write one, start with it zeroed; to follow one, set `next` and `end`. Release it with plan_release. */
typedef struct {
    VECTOR(uint32_t) written;
    const uint32_t *next, *end;
    const char *obstacle;          /* Why it could not be followed, or null. */
    const Method *obstacle_method; /* Where that was: the last site that the builder came to. */
    uint32_t obstacle_bci;
    VECTOR(SiteNote) notes; /* For each site of the code that was made. */
} Plan;

void plan_release(Plan *plan);

static inline bool plan_is_followed(const Plan *plan)
{
    return plan && plan->end;
}

static inline bool plan_has_failed(const Plan *plan)
{
    return plan && plan->obstacle;
}

/* `obstacle` is a literal, which -Xlog:pack shows beside the method. */
void plan_fail(Plan *plan, const char *obstacle);

uint32_t plan_number(Plan *plan, uint32_t number);
uint64_t plan_key(Plan *plan, uint64_t key);
/* As site_run_count. */
int64_t plan_run_count(Plan *plan, const Code *code, uint32_t site);
/* Whether to do something that is always right to leave undone. Without a plan, that is if it is `possible`.
 */
bool plan_allows(Plan *plan, bool possible, const char *obstacle);
/* Whether the method has code. A plan that wants it to has it decoded. May collect. */
bool plan_has_code(Plan *plan, Thread *t, Method *method);
/* Fails unless this is the method that the plan expects here. */
void plan_expect_method(Plan *plan, const Method *method);
