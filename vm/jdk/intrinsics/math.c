/* Floating-point functions. */
#include <float.h>
#include <math.h>

#include "vm/jdk/intrinsics/leaf.h"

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
UNARY(exp)

/* Keeps 21 bits, so that products of two such numbers are exact. */
static double upper_part(double x)
{
    return (Value){(Value){.d = x}.bits >> 32 << 32}.d;
}

/* The C library's log10 may be off by nearly two ulps, and Java allows one. This is within 0.6.
 *
 * With x = 2^k * m and m near 1, ln(m) = 2 * (s + s^3/3 + s^5/5 + ...) where s = (m - 1) / (m + 1). The first
 * term is carried as an exact upper part and a small rest. The others come to a hundredth of it at most. What
 * is rounded at the end errs by less than it grows from one x to the next, so the result is monotonic. */
LEAF(java_log10, x)
{
    /* log10(2) and 2 / ln(10), each in two parts. */
    const double per_k = 0x1.34413509f7p-2, per_k_rest = 0x1.3fde623e2566bp-43;
    const double per_s = 0x1.bcb7b15p-1, per_s_rest = 0x1.37287195355bbp-32;
    const int fraction_bits = DBL_MANT_DIG - 1;
    if (unlikely(!(x.d >= DBL_MIN && x.d <= DBL_MAX)))
        return isnan(x.d) ? x : (Value){.d = (double)log10l(x.d)};
    int64_t k = (x.j - (Value){.d = M_SQRT1_2}.j) >> fraction_bits;
    double m = (Value){x.bits - ((uint64_t)k << fraction_bits)}.d, m_upper = upper_part(m);
    double inverse = 1 / (m + 1), s = (m - 1) * inverse, s_upper = upper_part(s);
    double s_rest = (m - 1 - s_upper * (m_upper + 1) - s_upper * (m - m_upper)) * inverse;
    double z = s * s, z2 = z * z, z4 = z2 * z2;
    double series = (1. / 3 + z * (1. / 5)) + z2 * (1. / 7 + z * (1. / 9)) +
                    z4 * ((1. / 11 + z * (1. / 13)) + z2 * (1. / 15 + z * (1. / 17)) +
                          z4 * (1. / 19 + z * (1. / 21) + z2 * (1. / 23)));
    double of_k = (double)k * per_k, of_s = s_upper * per_s, sum = of_k + of_s;
    double rest = of_k - sum + of_s + (double)k * per_k_rest + s_upper * per_s_rest;
    return (Value){.d = sum + (rest + (s_rest + s * z * series) * (2 * M_LOG10E))};
}

LEAF(java_pow, x, y)
{
    /* C makes an exception of a signalling NaN. */
    if (y.d == 0)
        return (Value){.d = 1};
    /* Here C answers 1. */
    if (isnan(y.d) || (isinf(y.d) && fabs(x.d) == 1))
        return (Value){.d = NAN};
    /* As on HotSpot, squares and square roots are rounded correctly. */
    if (y.d == 0.5 && x.d > 0)
        return (Value){.d = sqrt(x.d)};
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

/* The results of these two tables are specified to the bit. */
static const Intrinsic to_whole[] = {
    {"floor", "(D)D", READING(java_floor)},
    {"ceil", "(D)D", READING(java_ceil)},
    {"rint", "(D)D", READING(java_rint)},
    {0},
};

static const Intrinsic exact[] = {
    {"round", "(D)J", READING(round_double)},
    {"round", "(F)I", READING(round_float)},
    {"min", "(FF)F", READING(min_float)},
    {"max", "(FF)F", READING(max_float)},
    {"min", "(DD)D", READING(min_double)},
    {"max", "(DD)D", READING(max_double)},
    {"fma", "(DDD)D", READING(fma_double)},
    {"fma", "(FFF)F", READING(fma_float)},
    {0},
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
    {"java/lang/Math", to_whole, "java/lang/StrictMath"},
    {"java/lang/Math", exact},
    {"java/lang/Math", approximate},
    {"java/lang/StrictMath", to_whole},
    {"java/lang/StrictMath", exact},
    {0},
};
