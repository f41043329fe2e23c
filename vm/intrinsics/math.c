/* Floating-point functions. */
#include <math.h>

#include "vm/intrinsics/leaf.h"

#define UNARY(function)                                      \
    LEAF(java_##function, x)                                 \
    {                                                        \
        return isnan(x.d) ? x : (Value){.d = function(x.d)}; \
    }

UNARY(floor)
UNARY(ceil)
UNARY(rint)
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(log)
UNARY(log10)
UNARY(exp)

LEAF(java_pow, x, y)
{
    /* Here C answers 1. */
    if (isnan(y.d) || (isinf(y.d) && fabs(x.d) == 1))
        return (Value){.d = NAN};
    return (Value){.d = y.d == 2 ? x.d * x.d : pow(x.d, y.d)};
}

static Value float_result(float value)
{
    return int_result((Value){.f = value}.i);
}

LEAF(fma_double, a, b, c)
{
    return (Value){.d = fma(a.d, b.d, c.d)};
}

LEAF(fma_float, a, b, c)
{
    return float_result(fmaf(a.f, b.f, c.f));
}

/* Halves go up. Adding 0.5 first could round, while the fraction is exact. */
static int64_t round_within(double x, int64_t largest)
{
    if (!(fabs(x) < (double)largest))
        return isnan(x) ? 0 : x > 0 ? largest : -largest - 1;
    int64_t whole = (int64_t)x;
    double fraction = x - (double)whole;
    return whole + (fraction >= 0.5) - (fraction < -0.5);
}

LEAF(round_double, x)
{
    return (Value){.j = round_within(x.d, INT64_MAX)};
}

LEAF(round_float, x)
{
    return int_result((int32_t)round_within(x.f, INT32_MAX));
}

/* Equal numbers differ at most in the sign of a zero, which MERGE picks. A NaN wins. */
#define EXTREME(name, member, BEATS, MERGE, mask)                                         \
    LEAF(name, a, b)                                                                      \
    {                                                                                     \
        if (a.member == b.member)                                                         \
            return (Value){(a.bits MERGE b.bits) & mask};                                 \
        return (Value){(isnan(a.member) || a.member BEATS b.member ? a : b).bits & mask}; \
    }

EXTREME(min_float, f, <, |, UINT32_MAX)
EXTREME(max_float, f, >, &, UINT32_MAX)
EXTREME(min_double, d, <, |, UINT64_MAX)
EXTREME(max_double, d, >, &, UINT64_MAX)

/* Their results are specified to the bit. */
static const Intrinsic exact[] = {
    {"floor", "(D)D", READING(java_floor)},  {"ceil", "(D)D", READING(java_ceil)},
    {"rint", "(D)D", READING(java_rint)},    {"round", "(D)J", READING(round_double)},
    {"round", "(F)I", READING(round_float)}, {"min", "(FF)F", READING(min_float)},
    {"max", "(FF)F", READING(max_float)},    {"min", "(DD)D", READING(min_double)},
    {"max", "(DD)D", READING(max_double)},   {"fma", "(DDD)D", READING(fma_double)},
    {"fma", "(FFF)F", READING(fma_float)},   {0},
};

/* The last bit may differ from StrictMath's. They are essential so that no option changes a result. */
static const Intrinsic approximate[] = {
    {"sin", "(D)D", READING(java_sin), .essential = true},
    {"cos", "(D)D", READING(java_cos), .essential = true},
    {"tan", "(D)D", READING(java_tan), .essential = true},
    {"log", "(D)D", READING(java_log), .essential = true},
    {"log10", "(D)D", READING(java_log10), .essential = true},
    {"exp", "(D)D", READING(java_exp), .essential = true},
    {"pow", "(DD)D", READING(java_pow), .essential = true},
    {0},
};

const IntrinsicClass math_intrinsics[] = {
    {"java/lang/Math", exact},
    {"java/lang/Math", approximate},
    {"java/lang/StrictMath", exact},
    {0},
};
