/* Methods of the class library whose body the decoder replaces with one instruction, or with a call of C. */
#pragma once

#include "runtime/class.h"
#include "vm/engine/op.h"

/* Takes the method's arguments, of which there are at most six, and returns its result. It runs in running
 * state and never polls, allocates or throws, so it does a bounded amount of work. For anything else (a null,
 * a bad index, too long an input) it changes nothing and returns LEAF_DECLINED, and the method's own body
 * runs. It returns a 32-bit result with the upper half clear. */
typedef Value (*Leaf)(Value, Value, Value, Value, Value, Value);

#define LEAF_DECLINED 0xffffffff80000001U

typedef struct {
    const char *name;
    const char *descriptor; /* Null matches any. */
    /* Takes the leading arguments as its inputs. OP_NONE does nothing; OP_leaf_0 calls `leaf`, and so does
     * OP_reading_leaf_0, for one that writes nothing. */
    Op op;
    Leaf leaf;
    bool ignores_receiver;
    bool essential;        /* Needed for correctness, so -Xopt cannot turn it off. */
    const char *fields[2]; /* Of the class; their offsets are the instruction's immediates. */
} Intrinsic;

/* The intrinsics of one boot class, ending with a null name. A list of these ends with a null class name. */
typedef struct {
    const char *class_name;
    const Intrinsic *intrinsics;
} IntrinsicClass;

extern const IntrinsicClass instruction_intrinsics[];

/* Null if the method has none. Does not collect. */
const Intrinsic *intrinsic_find(const Method *method);
