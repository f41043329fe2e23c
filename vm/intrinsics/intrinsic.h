/* Methods of the class library whose body the decoder replaces with one instruction, or with a call of C. */
#pragma once

#include "runtime/class.h"
#include "vm/engine/op.h"

/* Takes the method's first six arguments and returns its result. It runs in running state and never polls,
 * allocates or throws, so it does a bounded amount of work, or stops when a poll is due. For anything else (a
 * null, a bad index, too long an input) it returns LEAF_DECLINED, having changed nothing that the method's
 * own body, which then runs, will not write again. It returns a 32-bit result with the upper half clear. */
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

#define EACH_INTRINSIC_LIST(X)                                                                       \
    X(instruction)                                                                                   \
    X(archive)                                                                                       \
    X(array)                                                                                         \
    X(base64) X(big_integer) X(builder) X(checksum) X(cipher) X(decimal) X(digest) X(math) X(native) \
        X(parse) X(sort) X(string_coding) X(string_compare) X(string_search) X(utility)
#define DECLARE_INTRINSIC_LIST(name) extern const IntrinsicClass name##_intrinsics[];
EACH_INTRINSIC_LIST(DECLARE_INTRINSIC_LIST)

/* Null if the method has none. Does not collect. */
const Intrinsic *intrinsic_find(const Method *method);
