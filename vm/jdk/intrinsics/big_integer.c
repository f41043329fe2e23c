/* The inner loops of BigInteger. Its numbers are int arrays with the most significant word first. */
#include <string.h>

#include "vm/jdk/intrinsics/leaf.h"

/* Each keeps a call to about 100 microseconds: for linear work, and for quadratic work on 64-bit limbs. */
#define MAX_WORDS 65536
#define MAX_LIMBS 256

typedef unsigned __int128 Wide;

static bool has_words(Ref array, int64_t start, int64_t count)
{
    return count <= MAX_WORDS && array_has(array, start, count);
}

/* Limbs have the least significant first. */
static void limbs_from_words(uint64_t *limbs, int32_t limb_count, const uint32_t *words, int32_t word_count)
{
    for (int32_t i = 0, last = word_count - 1; i < limb_count; i++, last -= 2)
        limbs[i] = (last ? (uint64_t)words[last - 1] << 32 : 0) | words[last];
}

static void words_from_limbs(uint32_t *words, int32_t word_count, const uint64_t *limbs)
{
    for (int32_t i = 0; i < word_count; i++)
        words[word_count - 1 - i] = (uint32_t)(limbs[i / 2] >> i % 2 * 32);
}

/* sum += factor * limbs. Returns the carry. */
static uint64_t add_multiple(uint64_t *sum, const uint64_t *limbs, int32_t count, uint64_t factor)
{
    uint64_t carry = 0;
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++) {
        Wide term = (Wide)limbs[i] * factor + sum[i] + carry;
        sum[i] = (uint64_t)term;
        carry = (uint64_t)(term >> 64);
    }
    return carry;
}

static bool can_multiply(Ref words, int32_t count)
{
    return count >= 1 && count <= 2 * MAX_LIMBS && array_has(words, 0, count);
}

/* Multiplies the leading words of two arrays. The product has as many limbs as both take. */
static void multiply(uint64_t *product, Ref first, int32_t first_words, Ref second, int32_t second_words)
{
    uint64_t a[MAX_LIMBS], b[MAX_LIMBS];
    int32_t a_count = (first_words + 1) / 2, b_count = (second_words + 1) / 2;
    assert(a_count > 0 && b_count > 0);
    limbs_from_words(a, a_count, array_data(first), first_words);
    limbs_from_words(b, b_count, array_data(second), second_words);
    memset(product, 0, sizeof *product * (size_t)(a_count + b_count));
    for (int32_t i = 0; i < b_count; i++)
        product[i + a_count] = add_multiple(product + i, a, a_count, b[i]);
}

/* The arguments are two arrays, each followed by its count of words, and an array for the result if it fits.
 */
ROUTINE(multiply_words)
{
    if (!can_multiply(args[0].ref, args[1].i) || !can_multiply(args[2].ref, args[3].i))
        return DECLINED;
    uint64_t product[2 * MAX_LIMBS];
    multiply(product, args[0].ref, args[1].i, args[2].ref, args[3].i);
    int32_t count = args[1].i + args[3].i;
    Ref result = array_has(args[4].ref, 0, count) ? args[4].ref : array_new_primitive(t, TYPE_INT, count);
    if (result)
        words_from_limbs(array_data(result), count, product);
    return ref_result(result);
}

LEAF(square, x, count, result, result_count)
{
    if (!can_multiply(x.ref, count.i) || result_count.i != 2 * count.i ||
        !array_has(result.ref, 0, result_count.i))
        return DECLINED;
    uint64_t product[2 * MAX_LIMBS];
    multiply(product, x.ref, count.i, x.ref, count.i);
    words_from_limbs(array_data(result.ref), result_count.i, product);
    return ref_result(result.ref);
}

static bool is_less(const uint64_t *a, const uint64_t *b, int32_t count)
{
    while (count-- > 0)
        if (a[count] != b[count])
            return a[count] < b[count];
    return false;
}

/* Returns the borrow. */
static uint64_t subtract(uint64_t *from, const uint64_t *limbs, int32_t count)
{
    uint64_t borrow = 0;
    for (int32_t i = 0; i < count; i++) {
        Wide difference = (Wide)from[i] - limbs[i] - borrow;
        from[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 127);
    }
    return borrow;
}

/* a * b / 2^(32 * words) modulo `modulus`, where `inverse` is -1 / modulus modulo 2^64. */
LEAF(montgomery_multiply, a, b, modulus, words, inverse, result)
{
    if (words.i < 2 || words.i % 2 || words.i > 2 * MAX_LIMBS || !array_has(a.ref, 0, words.i) ||
        !array_has(b.ref, 0, words.i) || !array_has(modulus.ref, 0, words.i) ||
        !array_has(result.ref, 0, words.i))
        return DECLINED;
    int32_t count = words.i / 2;
    uint64_t product[2 * MAX_LIMBS], limbs[MAX_LIMBS], *upper = product + count, carry = 0;
    multiply(product, a.ref, words.i, b.ref, words.i);
    limbs_from_words(limbs, count, array_data(modulus.ref), words.i);
    for (int32_t i = 0; i < count; i++) {
        Wide sum =
            (Wide)add_multiple(product + i, limbs, count, product[i] * inverse.bits) + upper[i] + carry;
        upper[i] = (uint64_t)sum;
        carry = (uint64_t)(sum >> 64);
    }
    if (carry || !is_less(upper, limbs, count))
        carry -= subtract(upper, limbs, count);
    /* One subtraction is enough if both factors are below the modulus. */
    if (carry || !is_less(upper, limbs, count))
        return DECLINED;
    words_from_limbs(array_data(result.ref), words.i, upper);
    return ref_result(result.ref);
}

LEAF(montgomery_square, a, modulus, words, inverse, result)
{
    return montgomery_multiply(a, a, modulus, words, inverse, result);
}

/* `skipped` counts words from the end of `sum`. */
LEAF(multiply_add, sum, x, skipped, count, factor)
{
    if (!has_words(x.ref, 0, count.i) || !array_has(sum.ref, skipped.i, count.i))
        return DECLINED;
    uint32_t *out = ELEMENTS(uint32_t, sum.ref) + (array_length(sum.ref) - skipped.i - count.i);
    const uint32_t *in = array_data(x.ref);
    uint64_t carry = 0;
    for (int32_t i = count.i - 1; i >= 0; i--) {
        carry += (uint64_t)in[i] * (uint32_t)factor.i + out[i];
        out[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return int_result((int32_t)carry);
}

/* The step of long division. The words to change begin after `before`. */
LEAF(multiply_subtract, difference, x, factor, count, before)
{
    if (!has_words(x.ref, 0, count.i) || !array_has(difference.ref, (int64_t)before.i + 1, count.i))
        return DECLINED;
    uint32_t *out = ELEMENTS(uint32_t, difference.ref) + before.i + 1;
    const uint32_t *in = array_data(x.ref);
    uint64_t borrow = 0;
    for (int32_t i = count.i - 1; i >= 0; i--) {
        uint64_t term = (uint64_t)in[i] * (uint32_t)factor.i + borrow;
        borrow = (term >> 32) + (out[i] < (uint32_t)term);
        out[i] -= (uint32_t)term;
    }
    return int_result((int32_t)borrow);
}

/* x = x * factor + addend, the step of parsing. */
LEAF(scale_and_add, x, factor, addend)
{
    if (!array_has(x.ref, 0, 1) || array_length(x.ref) > MAX_WORDS)
        return DECLINED;
    uint32_t *words = array_data(x.ref);
    uint64_t carry = (uint32_t)addend.i;
    for (int32_t i = array_length(x.ref) - 1; i >= 0; i--) {
        carry += (uint64_t)words[i] * (uint32_t)factor.i;
        words[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return DONE;
}

/* Both shifts may work in place, which decides their direction. */
LEAF(shift_left, to, from, index, bits, count)
{
    if (bits.i < 1 || bits.i > 31 || !has_words(to.ref, index.i, count.i) || !array_has(from.ref, 1, count.i))
        return DECLINED;
    uint32_t *out = ELEMENTS(uint32_t, to.ref) + index.i;
    const uint32_t *in = array_data(from.ref);
    for (int32_t i = 0; i < count.i; i++)
        out[i] = in[i] << bits.i | in[i + 1] >> (32 - bits.i);
    return DONE;
}

LEAF(shift_right, to, from, index, bits, count)
{
    if (bits.i < 1 || bits.i > 31 || index.i > 1 || !has_words(to.ref, index.i, count.i) ||
        !array_has(from.ref, 1, count.i))
        return DECLINED;
    uint32_t *out = ELEMENTS(uint32_t, to.ref) + index.i;
    const uint32_t *in = array_data(from.ref);
    for (int32_t i = count.i - 1; i >= 0; i--)
        out[i] = in[i + 1] >> bits.i | in[i] << (32 - bits.i);
    return DONE;
}

static const Intrinsic big_integer[] = {
    {"multiplyToLen", "([II[II[I)[I", RUNNING(multiply_words)},
    {"implSquareToLen", "([II[II)[I", WRITING(square)},
    {"implMontgomeryMultiply", "([I[I[IIJ[I)[I", WRITING(montgomery_multiply)},
    {"implMontgomerySquare", "([I[IIJ[I)[I", WRITING(montgomery_square)},
    {"implMulAdd", "([I[IIII)I", WRITING(multiply_add)},
    {"destructiveMulAdd", "([III)V", WRITING(scale_and_add)},
    {"shiftLeftImplWorker", "([I[IIII)V", WRITING(shift_left)},
    {"shiftRightImplWorker", "([I[IIII)V", WRITING(shift_right)},
    {0},
};

static const Intrinsic mutable_big_integer[] = {
    {"mulsub", "([I[IIII)I", WRITING(multiply_subtract), .ignores_receiver = true},
    {0},
};

const IntrinsicClass big_integer_intrinsics[] = {
    {"java/math/BigInteger", big_integer},
    {"java/math/MutableBigInteger", mutable_big_integer},
    {0},
};
