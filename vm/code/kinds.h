/* Conversions between the kinds of operand and the 64 bits of a slot, named as the generator writes them. */
#pragma once

#include <math.h>

#include "gc/compiler.h"
#include "runtime/classes/value.h"

#define UNUSED __attribute__((unused))

#define DEFINE_KIND(kind, Type, member, bits_expression, constant_expression) \
    static ALWAYS_INLINE Type kind##_from_bits(uint64_t bits)                 \
    {                                                                         \
        return (Value){bits}.member;                                          \
    }                                                                         \
    static ALWAYS_INLINE Type kind##_from_slot(const Value *slot)             \
    {                                                                         \
        return slot->member;                                                  \
    }                                                                         \
    static ALWAYS_INLINE uint64_t kind##_to_bits(Type value)                  \
    {                                                                         \
        return bits_expression;                                               \
    }                                                                         \
    static ALWAYS_INLINE int64_t kind##_to_constant(Type value)               \
    {                                                                         \
        return constant_expression;                                           \
    }

DEFINE_KIND(i32, int32_t, i, (uint32_t)value, value)
DEFINE_KIND(i64, int64_t, j, (uint64_t)value, value)
DEFINE_KIND(f32, float, f, (uint32_t)(Value){.f = value}.i, (Value){.f = value}.i)
DEFINE_KIND(f64, double, d, (Value){.d = value}.bits, (Value){.d = value}.j)
DEFINE_KIND(ref, Ref, ref, value, sizeof(Ref) == 4 ? (int32_t)value : (int64_t)value)

static ALWAYS_INLINE Value any_from_bits(uint64_t bits)
{
    return (Value){bits};
}

static ALWAYS_INLINE Value any_from_slot(const Value *slot)
{
    return *slot;
}
