/* Conversions, and the inverse of an element. */
#include "vm/jdk/intrinsics/crypto/elements.h"

#include <pthread.h>
#include <string.h>

#define MAX_LIMBS 19
/* For limbs that are packed, with all 64 bits of the last. */
#define PACKED_BYTES 96
#define SIGN_BIT (1ULL << 63)
/* What Java takes longer for an inverse. */
#define JAVA_INVERSE_NANOS 200000

typedef unsigned __int128 Wide;

/* Each of these classes has one modulus. */
static const struct {
    char name[48];
    int curve;
    bool is_scaled;
} known_fields[] = {
    {"IntegerPolynomialP256", NID_X9_62_prime256v1},
    {"MontgomeryIntegerPolynomialP256", NID_X9_62_prime256v1, true},
    {"IntegerPolynomialP384", NID_secp384r1},
    {"IntegerPolynomialP521", NID_secp521r1},
    {"IntegerPolynomial25519", NID_X25519},
    {"IntegerPolynomial448", NID_X448},
    {"P256OrderField"},
    {"P384OrderField"},
    {"P521OrderField"},
};

/* Indexed like known_fields. The store of a class publishes its field. */
static struct {
    const Class *_Atomic class;
    PrimeField field;
} made[COUNT_OF(known_fields)];
/* Held while one is made, which does not poll. */
static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;

static Ref if_known(Ref element)
{
    return element && object_class(element)->super == KNOWN_LOADED_CLASS(POLYNOMIAL "$Element") ? element
                                                                                                : REF_NULL;
}

Ref element_limbs(Ref element)
{
    return MEMBER_REF(if_known(element), "limbs", "[J");
}

static Ref java_field_of(Ref element)
{
    if (!if_known(element))
        return REF_NULL;
    /* A subclass may have a field of the same name, but has the same value in it. */
    const Class *class = object_class(element)->super;
    const Field *outer =
        CACHED(const Field *, class_declared_field(class, SYMBOL("this$0"), SYMBOL("L" POLYNOMIAL ";")));
    return outer ? object_get_ref(element, outer->offset) : REF_NULL;
}

/* Each limb counts 2^63 more than it holds, so the sum is positive and its length says nothing. */
static BIGNUM *read_biased(const PrimeField *field, const int64_t *limbs, BIGNUM *number)
{
    uint8_t bytes[PACKED_BYTES];
    Wide pending = 0;
    int count = 0;
    for (int i = 0, shift = 0; i < field->limb_count; i++) {
        pending += (Wide)((uint64_t)limbs[i] ^ SIGN_BIT) << shift;
        for (shift += i + 1 < field->limb_count ? field->limb_bits : 72; shift >= 8;
             shift -= 8, pending >>= 8)
            bytes[count++] = (uint8_t)pending;
    }
    number = number ? libcrypto.BN_lebin2bn(bytes, count, number) : NULL;
    explicit_bzero(bytes, sizeof bytes);
    return number;
}

/* The factor that multiplies by 2^bits, or divides by it. */
static bool set_factor(BIGNUM *factor, const PrimeField *field, int bits, bool dividing, BN_CTX *numbers)
{
    int montgomery_bits = (field->size_bytes + BN_BYTES - 1) / BN_BYTES * BN_BITS2;
    return factor && libcrypto.BN_set_bit(factor, bits) &&
           (!dividing || libcrypto.BN_mod_inverse(factor, factor, field->modulus, numbers)) &&
           libcrypto.BN_lshift(factor, factor, montgomery_bits) &&
           libcrypto.BN_nnmod(factor, factor, field->modulus, numbers);
}

static bool describe(PrimeField *field, Ref java_field)
{
    NUMBER_SCOPE(numbers);
    const int32_t *limb_count = MEMBER_INT(java_field, "numLimbs"),
                  *limb_bits = MEMBER_INT(java_field, "bitsPerLimb");
    BIGNUM *modulus =
        number_from_big_integer(numbers, MEMBER_REF(java_field, "modulus", "L" BIG_INTEGER ";"));
    if (!limb_count || !limb_bits || !modulus)
        return false;
    field->limb_count = *limb_count;
    field->limb_bits = *limb_bits;
    field->size_bytes = (libcrypto.BN_num_bits(modulus) + 7) / 8;
    if (field->limb_count < 1 || field->limb_count > MAX_LIMBS || field->limb_bits < 8 ||
        field->limb_bits > 56 || field->limb_count * field->limb_bits > 8 * (PACKED_BYTES - 16) ||
        field->size_bytes > MAX_ELEMENT_BYTES)
        return false;
    int scale_bits = field->limb_count * field->limb_bits;
    BIGNUM *zero = libcrypto.BN_CTX_get(numbers);
    return zero && (field->modulus = libcrypto.BN_dup(modulus)) &&
           (field->inverting_exponent = libcrypto.BN_dup(modulus)) &&
           libcrypto.BN_sub_word(field->inverting_exponent, 2) &&
           (field->montgomery = libcrypto.BN_MONT_CTX_new()) &&
           libcrypto.BN_MONT_CTX_set(field->montgomery, modulus, numbers) &&
           (field->unbias = read_biased(field, (int64_t[MAX_LIMBS]){0}, libcrypto.BN_new())) &&
           libcrypto.BN_mod_sub(field->unbias, zero, field->unbias, modulus, numbers) &&
           (!field->is_scaled ||
            (set_factor(field->scale = libcrypto.BN_new(), field, scale_bits, false, numbers) &&
             set_factor(field->unscale = libcrypto.BN_new(), field, scale_bits, true, numbers)));
}

static const PrimeField *make_field(Ref java_field)
{
    const Class *class = object_class(java_field);
    const char *name = strrchr(class->name->text, '/');
    for (size_t i = 0; name && class->flags & CLASS_STOCK && i < COUNT_OF(known_fields); i++) {
        if (strcmp(name + 1, known_fields[i].name) != 0)
            continue;
        pthread_mutex_lock(&making);
        if (!made[i].class) {
            made[i].field =
                (PrimeField){.curve = known_fields[i].curve, .is_scaled = known_fields[i].is_scaled};
            made[i].class = describe(&made[i].field, java_field) ? class : NULL;
        }
        pthread_mutex_unlock(&making);
        return made[i].class ? &made[i].field : NULL;
    }
    return NULL;
}

const PrimeField *element_field(Ref element)
{
    Ref java_field = java_field_of(element);
    if (!java_field || !libcrypto_is_open())
        return NULL;
    for (size_t i = 0; i < COUNT_OF(made); i++)
        if (made[i].class == object_class(java_field))
            return &made[i].field;
    return make_field(java_field);
}

BIGNUM *element_to_number(BN_CTX *numbers, const PrimeField *field, Ref element)
{
    Ref limbs = element_limbs(element);
    if (!numbers || !field || element_field(element) != field || !array_has_length(limbs, field->limb_count))
        return NULL;
    BIGNUM *number = read_biased(field, array_data(limbs), libcrypto.BN_CTX_get(numbers));
    if (!number)
        return NULL;
    libcrypto.BN_set_flags(number, BN_FLG_CONSTTIME);
    bool done = libcrypto.BN_add(number, number, field->unbias) &&
                libcrypto.BN_nnmod(number, number, field->modulus, numbers) &&
                (!field->is_scaled ||
                 libcrypto.BN_mod_mul_montgomery(number, number, field->unscale, field->montgomery, numbers));
    return done ? number : NULL;
}

/* As the JDK's own conversion leaves them: centred on zero unless the field is scaled, and the rest in the
 * last. */
static void write_limbs(const PrimeField *field, int64_t *limbs, const uint8_t *bytes)
{
    int64_t carry = 0, unit = 1LL << field->limb_bits;
    for (int i = 0; i < field->limb_count; i++) {
        uint64_t word;
        memcpy(&word, bytes + i * field->limb_bits / 8, sizeof word);
        int64_t limb = ((int64_t)(word >> i * field->limb_bits % 8) & (unit - 1)) + carry;
        carry = field->is_scaled || i == field->limb_count - 1 ? 0 : (limb + unit / 2) >> field->limb_bits;
        limbs[i] = limb - carry * unit;
    }
}

bool element_set(BN_CTX *numbers, const PrimeField *field, Ref element, BIGNUM *number)
{
    Ref limbs = element_limbs(element);
    int32_t *additions = MEMBER_INT(if_known(element), "numAdds");
    uint8_t bytes[PACKED_BYTES];
    if (!additions || !array_has_length(limbs, field->limb_count) ||
        (field->is_scaled &&
         !libcrypto.BN_mod_mul_montgomery(number, number, field->scale, field->montgomery, numbers)) ||
        libcrypto.BN_bn2lebinpad(number, bytes, sizeof bytes) < 0)
        return false;
    write_limbs(field, array_data(limbs), bytes);
    explicit_bzero(bytes, sizeof bytes);
    *additions = 0;
    return true;
}

Ref element_new(Thread *t, BN_CTX *numbers, const PrimeField *field, Ref model, BIGNUM *number)
{
    Ref element = member_call(t, model, "mutable", "()" MUTABLE_ELEMENT);
    return element_set(numbers, field, element, number) ? element : REF_NULL;
}

/* By Fermat's theorem, as in the JDK: the time is constant, and 0 gives 0. */
ROUTINE(invert)
{
    if (!libcrypto_open_if_worthwhile(t, JAVA_INVERSE_NANOS))
        return DECLINED;
    NUMBER_SCOPE(numbers);
    const PrimeField *field = element_field(args[0].ref);
    BIGNUM *number = element_to_number(numbers, field, args[0].ref);
    if (!number)
        return DECLINED;
    /* Every point from curves.c has a z of 1. No secret does, but by a chance that is nil. */
    if (!libcrypto.BN_is_one(number)) {
        libcrypto_enter(t);
        bool done = libcrypto.BN_mod_exp_mont_consttime(number, number, field->inverting_exponent,
                                                        field->modulus, numbers, field->montgomery);
        libcrypto_leave(t);
        if (!done)
            return DECLINED;
    }
    Ref inverse =
        member_call(t, element_new(t, numbers, field, args[0].ref, number), "fixed", "()" IMMUTABLE_ELEMENT);
    return inverse ? ref_result(inverse) : DECLINED;
}

static const Intrinsic element[] = {{"multiplicativeInverse", "()" IMMUTABLE_ELEMENT, RUNNING(invert)}, {0}};

const IntrinsicClass element_intrinsics[] = {{FIELD_MATH "IntegerModuloP", element, ELEMENT_HELPERS}, {0}};
