/* Elements of the JDK's prime fields (sun.security.util.math) as libcrypto's numbers.
 *
 * An element is an array of signed limbs, least significant first, whose sum need not be reduced. The loops
 * here take the same time for any value. */
#pragma once

#include "vm/jdk/intrinsics/crypto/numbers.h"

#define FIELD_MATH "sun/security/util/math/"
#define POLYNOMIAL FIELD_MATH "intpoly/IntegerPolynomial"
#define POINTS "sun/security/ec/point/"
#define ANY_ELEMENT "L" FIELD_MATH "IntegerModuloP;"
#define MUTABLE_ELEMENT "L" FIELD_MATH "MutableIntegerModuloP;"
#define IMMUTABLE_ELEMENT "L" FIELD_MATH "ImmutableIntegerModuloP;"

/* For IntrinsicClass.helpers. */
#define ELEMENT_HELPERS \
    POLYNOMIAL " " POLYNOMIAL "$Element " POLYNOMIAL "$MutableElement " POLYNOMIAL "$ImmutableElement"

/* That of P-521. */
#define MAX_ELEMENT_BYTES 66

/* Made at its first use, and never changed or freed. */
typedef struct {
    int32_t limb_count, limb_bits, size_bytes;
    int curve;      /* OpenSSL's number for the curve that the JDK has over this field, or NID_undef. */
    bool is_scaled; /* Its limbs hold the value times 2^(limb_count * limb_bits): Montgomery's form. */
    BIGNUM *modulus, *inverting_exponent;
    BIGNUM *unbias;          /* Added to limbs that were read as unsigned, it gives their value. */
    BIGNUM *scale, *unscale; /* Factors for BN_mod_mul_montgomery. */
    BN_MONT_CTX *montgomery;
} PrimeField;

/* Null for null, and for an element of another implementation. */
Ref element_limbs(Ref element);

/* Null also if the field is unknown, or the library is not open. */
const PrimeField *element_field(Ref element);

/* A new number of the context, reduced. Null unless the element is one of that field. */
BIGNUM *element_to_number(BN_CTX *numbers, const PrimeField *field, Ref element);

/* Sets a mutable element to a reduced number, which this changes. False if the element does not fit. */
bool element_set(BN_CTX *numbers, const PrimeField *field, Ref element, BIGNUM *number);

/* A new mutable element of the same field as `model`, or null. Can throw. */
Ref element_new(Thread *t, BN_CTX *numbers, const PrimeField *field, Ref model, BIGNUM *number);
