/* The bodies of the OP_FOLDS instructions, as functions of their inputs, for constant folding and vector
 * loops.
 *
 *   bool pure_iadd(int32_t *result, int32_t a, int32_t b)   False if it would throw.
 *   bool pure_if_ilt(int32_t a, int32_t b)                  Whether it is taken.
 *
 * PURE_UNARY(X), PURE_BINARY(X) and PURE_BRANCHES(X) list them, as X(name, the kinds of its result and
 * inputs). */
#pragma once

#include "vm/code/kinds.h"

typedef int32_t Operand_i32;
typedef int64_t Operand_i64;
typedef float Operand_f32;
typedef double Operand_f64;
typedef Ref Operand_ref;

#define THROW(raise) return false
#define JUMP(target) return true
#include "vm/code/pure.inc"
#undef THROW
#undef JUMP
