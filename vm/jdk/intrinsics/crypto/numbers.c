/* Conversions, and the modular power behind RSA, DSA, Diffie-Hellman and tests for primes. */
#include "vm/jdk/intrinsics/crypto/numbers.h"

#include <endian.h>
#include <string.h>

#define MAX_WORDS 512
/* An exponent of no more words than this is public, as RSA's 65537 is. */
#define PUBLIC_EXPONENT_WORDS 1
/* Below this, the library takes longer to prepare than Java takes in all. */
#define MIN_EXPONENT_BITS 8

BN_CTX *numbers_begin(void)
{
    BN_CTX *numbers = libcrypto.BN_CTX_new_ex(NULL);
    if (numbers)
        libcrypto.BN_CTX_start(numbers);
    return numbers;
}

void numbers_end(BN_CTX *const *numbers)
{
    libcrypto.BN_CTX_end(*numbers);
    libcrypto.BN_CTX_free(*numbers);
}

/* The words of an integer that number_from_big_integer takes, or null. The most significant comes first. */
static Ref magnitude_of(Ref integer)
{
    const int32_t *sign = MEMBER_INT(EXACTLY(BIG_INTEGER, integer), "signum");
    Ref magnitude = sign && *sign >= 0 ? MEMBER_REF(integer, "mag", "[I") : REF_NULL;
    return magnitude && array_length(magnitude) <= MAX_WORDS ? magnitude : REF_NULL;
}

BIGNUM *number_from_big_integer(BN_CTX *numbers, Ref integer)
{
    Ref magnitude = magnitude_of(integer);
    BIGNUM *number = numbers && magnitude ? libcrypto.BN_CTX_get(numbers) : NULL;
    if (!number)
        return NULL;
    uint32_t words[MAX_WORDS];
    int32_t count = array_length(magnitude);
    for (int32_t i = 0; i < count; i++)
        words[i] = htobe32(ELEMENTS(uint32_t, magnitude)[i]);
    number = libcrypto.BN_bin2bn((const uint8_t *)words, count * 4, number);
    explicit_bzero(words, (size_t)count * 4);
    return number;
}

/* For a number that is not negative. Can throw. */
static Ref big_integer_from_number(Thread *t, const BIGNUM *number)
{
    HANDLE_SCOPE(t);
    int32_t count = (libcrypto.BN_num_bits(number) + 31) / 32;
    Handle magnitude = handle_new(t, array_new_primitive(t, TYPE_INT, count));
    Ref integer = *magnitude ? object_new(t, KNOWN_LOADED_CLASS(BIG_INTEGER)) : REF_NULL;
    if (!integer)
        return REF_NULL;
    uint32_t *words = array_data(*magnitude);
    libcrypto.BN_bn2binpad(number, (uint8_t *)words, count * 4);
    for (int32_t i = 0; i < count; i++)
        words[i] = be32toh(words[i]);
    OBJECT_FIELD(int32_t, integer, KNOWN_OFFSET(BIG_INTEGER, "signum")) = count > 0;
    object_set_ref(t, integer, KNOWN_OFFSET(BIG_INTEGER, "mag"), *magnitude);
    /* As at the end of a constructor, since the fields are final. */
    atomic_thread_fence(memory_order_release);
    return integer;
}

/* The receiver is below the modulus, which is odd. */
ROUTINE(odd_power)
{
    Ref exponent_words = magnitude_of(args[1].ref), modulus_words = magnitude_of(args[2].ref);
    if (!array_has(exponent_words, 0, 1) || !modulus_words)
        return DECLINED;
    int64_t words = array_length(modulus_words);
    int64_t bits =
        32LL * array_length(exponent_words) - __builtin_clz(ELEMENTS(uint32_t, exponent_words)[0] | 1);
    /* Java multiplies about once for each bit, and loses about this much each time. */
    if (bits < MIN_EXPONENT_BITS || !libcrypto_open_if_worthwhile(t, bits * (40 + words * words / 4)))
        return DECLINED;
    NUMBER_SCOPE(numbers);
    BIGNUM *base = number_from_big_integer(numbers, args[0].ref);
    BIGNUM *exponent = number_from_big_integer(numbers, args[1].ref);
    BIGNUM *modulus = number_from_big_integer(numbers, args[2].ref);
    BIGNUM *power = base && exponent && modulus ? libcrypto.BN_CTX_get(numbers) : NULL;
    if (!power)
        return DECLINED;
    libcrypto_enter(t);
    bool done = (bits <= 32 * PUBLIC_EXPONENT_WORDS
                     ? libcrypto.BN_mod_exp_mont
                     : libcrypto.BN_mod_exp_mont_consttime)(power, base, exponent, modulus, numbers, NULL);
    libcrypto_leave(t);
    return done ? ref_result(big_integer_from_number(t, power)) : DECLINED;
}

static const Intrinsic big_integer[] = {
    {"oddModPow", "(L" BIG_INTEGER ";L" BIG_INTEGER ";)L" BIG_INTEGER ";", RUNNING(odd_power)},
    {0},
};

const IntrinsicClass modular_power_intrinsics[] = {
    {BIG_INTEGER, big_integer, "java/math/MutableBigInteger"},
    {0},
};
