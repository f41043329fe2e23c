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
    bool essential;        /* Needed for correctness, so nothing turns it off. */
    bool native_only;      /* Where a release has written it in Java, that is faster. */
    const char *fields[2]; /* Of the class; their offsets are the instruction's immediates. */
} Intrinsic;

/* The intrinsics of one boot class, ending with a null name. A list of these ends with a null class name. */
typedef struct {
    const char *class_name;
    const Intrinsic *intrinsics;
    const char *helpers; /* Other classes whose code the replaced bodies run, as stock_covers takes them. */
} IntrinsicClass;

extern const IntrinsicClass archive_intrinsics[];
extern const IntrinsicClass array_intrinsics[];
extern const IntrinsicClass base64_intrinsics[];
extern const IntrinsicClass big_integer_intrinsics[];
extern const IntrinsicClass builder_intrinsics[];
extern const IntrinsicClass checksum_intrinsics[];
extern const IntrinsicClass cipher_intrinsics[];
extern const IntrinsicClass decimal_intrinsics[];
extern const IntrinsicClass digest_intrinsics[];
extern const IntrinsicClass instruction_intrinsics[];
extern const IntrinsicClass math_intrinsics[];
extern const IntrinsicClass native_intrinsics[];
extern const IntrinsicClass parse_intrinsics[];
extern const IntrinsicClass sort_intrinsics[];
extern const IntrinsicClass string_coding_intrinsics[];
extern const IntrinsicClass string_compare_intrinsics[];
extern const IntrinsicClass string_search_intrinsics[];
extern const IntrinsicClass utility_intrinsics[];

/* Null if the method has none, or if the code that it would replace is not the JDK's own (loader/stock.h).
 * The answer for a method never changes. May collect, unless the method has been decoded before. */
const Intrinsic *intrinsic_find(const Method *method);
