/* A loop over arrays, turned so that each of its instructions runs for many rounds at once.
 *
 * A strip is a number of rounds that run together, and a lane is one of them. A strip first loads and
 * computes all that it needs. A check that fails, or a branch that leaves the loop, cuts it short before that
 * lane. Only then does it store. So it runs whole rounds, throws nothing, and leaves all that is unusual to
 * the ordinary loop, which follows it and goes on from the same slots. */
#pragma once

#include "vm/code/op.h"

#define MAX_LANES 128
#define MAX_VECTOR_STEPS 64
/* Fewer rounds than this run faster in the ordinary loop. */
#define MIN_VECTOR_ROUNDS 12

/* A step that gives a value is known by its index. A value is linear if it grows by the same amount in each
 * round, and uniform if that is sure to be 0. */
typedef enum {
    /* These are linear, and are worked out before the first strip. */
    STEP_CONSTANT, /* `bits` */
    STEP_SLOT,
    STEP_COUNTER, /* In `slot`, and grows by input 0. */
    STEP_LINEAR,  /* `op` of its inputs. */
    STEP_LIMIT,   /* The loop goes on while input 0 stands to the uniform input 1 in one of the orders in
                     `bits`. */

    STEP_MAP,    /* `op` of its inputs. */
    STEP_TEST,   /* The loop ends if the branch `op` is taken. */
    STEP_LOAD,   /* From a uniform array, at a linear index. */
    STEP_GATHER, /* From any array, at any index. */
    STEP_FIELD,  /* At the offset `bits`. */
    STEP_BOUNDS, /* The loop ends at an index that the uniform array lacks. */
    /* What the step `bits` gave in the round before. It begins as its slot or, with inputs, as a STEP_LOAD
     * would; `slot` is then the position of the store whose element that is. The links that follow it lead
     * from it to that step, one lane at a time. */
    STEP_CARRIED,
    STEP_LINK, /* `op`, whose input number `bits` is the step before. */

    /* These come last. Their inputs are a uniform array, an index and a value. */
    STEP_STORE,   /* At a linear index. */
    STEP_SCATTER, /* At any index. */
    STEP_UPDATE,  /* The same, but it stores `op` of the element and the value. */
} VectorStepKind;

typedef struct {
    uint8_t kind; /* VectorStepKind */
    uint8_t input_count, inputs[3];
    uint8_t size_bytes; /* Of each lane of its value. */
    uint8_t width;      /* Of what it loads or stores. */
    uint8_t position;   /* Of an access, in the loop's body. */
    bool is_uniform;
    /* It needs no lanes of its own: a linear value that no later step reads lane by lane, or a load whose one
     * reader may read the array itself. */
    bool spares_lanes;
    uint16_t op, slot;
    int64_t bits;
} VectorStep;

typedef struct {
    uint8_t count;
    bool may_end_early; /* It has a STEP_TEST. */
    uint32_t bytecodes; /* In a round. Only -Xstats counts them. */
    /* Only these two change. The loop is tried if its counter is at least this far from its limit, or this
     * many strides; which it never is again, once it has gained less than its tries have cost. */
    _Atomic uint32_t least_distance;
    _Atomic int32_t gain; /* In rounds. */
    VectorStep steps[];
} VectorProgram;

static inline bool step_is_linear(const VectorStep *step)
{
    return step->kind <= STEP_LIMIT;
}

static inline bool step_stores(const VectorStep *step)
{
    return step->kind >= STEP_STORE;
}

/* Whether it stands for a phi, whose slot it reads before the first strip and writes after the last. */
static inline bool step_writes_slot(const VectorStep *step)
{
    return step->kind == STEP_COUNTER || (step->kind == STEP_CARRIED && !step->input_count);
}

/* Whether it reads or writes the elements of the array that is its first input. */
static inline bool step_accesses_array(const VectorStep *step)
{
    return step->kind == STEP_LOAD || step->kind == STEP_GATHER || step_stores(step) ||
           (step->kind == STEP_CARRIED && step->input_count);
}

/* Whether it does so at a linear index of a uniform array. */
static inline bool step_walks_array(const VectorStep *step)
{
    return step_accesses_array(step) && step->kind != STEP_GATHER && step->kind < STEP_SCATTER;
}
