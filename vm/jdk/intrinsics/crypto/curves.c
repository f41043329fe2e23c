/* Multiplying points of P-256, P-384 and P-521, and X25519 and X448.
 *
 * The JDK still checks keys, draws random numbers and encodes results. A point that is not on the named
 * curve, or a shared secret of zero, is left to it as well. */
#include <pthread.h>
#include <string.h>

#include "vm/jdk/intrinsics/crypto/elements.h"

#define EC "sun/security/ec/"
#define EC_POINT_CLASS "java/security/spec/ECPoint"

/* Null for another curve. In native state. */
static const EC_GROUP *group_of(int curve)
{
    static const int curves[] = {NID_X9_62_prime256v1, NID_secp384r1, NID_secp521r1};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static EC_GROUP *_Atomic groups[COUNT_OF(curves)];
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        if (curves[i] != curve)
            continue;
        if (!groups[i]) {
            pthread_mutex_lock(&lock);
            if (!groups[i])
                groups[i] = libcrypto.EC_GROUP_new_by_curve_name_ex(libcrypto_context(), NULL, curve);
            pthread_mutex_unlock(&lock);
        }
        return groups[i];
    }
    return NULL;
}

/* A point to multiply, and then the product. The numbers belong to `numbers`. */
typedef struct {
    BN_CTX *numbers;
    const PrimeField *field;
    BIGNUM *b, *scalar, *x, *y;
    bool is_infinite;
} Product;

static bool is_named_curve(const Product *product, const EC_GROUP *group)
{
    BIGNUM *b = libcrypto.BN_CTX_get(product->numbers);
    return b && libcrypto.EC_GROUP_get_curve(group, NULL, NULL, b, product->numbers) &&
           libcrypto.BN_cmp(b, product->b) == 0;
}

/* In native state. */
static bool compute(Product *product)
{
    BN_CTX *numbers = product->numbers;
    const EC_GROUP *group = group_of(product->field->curve);
    if (!group || !is_named_curve(product, group))
        return false;
    EC_POINT *point = libcrypto.EC_POINT_new(group), *result = libcrypto.EC_POINT_new(group);
    bool done = point && result &&
                libcrypto.EC_POINT_set_affine_coordinates(group, point, product->x, product->y, numbers);
    if (done && libcrypto.EC_POINT_cmp(group, point, libcrypto.EC_GROUP_get0_generator(group), numbers) == 0)
        done = libcrypto.EC_POINT_mul(group, result, product->scalar, NULL, NULL, numbers);
    else if (done)
        done = libcrypto.EC_POINT_mul(group, result, NULL, point, product->scalar, numbers);
    product->is_infinite = done && libcrypto.EC_POINT_is_at_infinity(group, result);
    done = done && (product->is_infinite || libcrypto.EC_POINT_get_affine_coordinates(
                                                group, result, product->x, product->y, numbers));
    libcrypto.EC_POINT_clear_free(point);
    libcrypto.EC_POINT_clear_free(result);
    return done;
}

/* Its least significant byte is first. The group's order, which checks a key, may end in a zero for its sign.
 */
static BIGNUM *read_scalar(const Product *product, Ref bytes)
{
    int32_t length = product->field->size_bytes;
    if (!array_has_length(bytes, length) &&
        !(array_has_length(bytes, length + 1) && ELEMENTS(uint8_t, bytes)[length] == 0))
        return NULL;
    BIGNUM *scalar = libcrypto.BN_CTX_get(product->numbers);
    if (!scalar)
        return NULL;
    libcrypto.BN_set_flags(scalar, BN_FLG_CONSTTIME);
    return libcrypto.BN_lebin2bn(array_data(bytes), length, scalar);
}

/* Starts from a copy of the point at infinity, (0, 1, 0). Can throw. */
static Ref new_point(Thread *t, const Product *product, Ref operations)
{
    Ref neutral = MEMBER_REF(operations, "neutral", "L" POINTS "ProjectivePoint$Immutable;");
    Ref point = member_call(t, neutral, "mutable", "()L" POINTS "ProjectivePoint$Mutable;");
    if (product->is_infinite)
        return point;
    BIGNUM *one = libcrypto.BN_CTX_get(product->numbers);
    bool done =
        one && libcrypto.BN_set_bit(one, 0) &&
        element_set(product->numbers, product->field, MEMBER_REF(point, "x", ANY_ELEMENT), product->x) &&
        element_set(product->numbers, product->field, MEMBER_REF(point, "y", ANY_ELEMENT), product->y) &&
        element_set(product->numbers, product->field, MEMBER_REF(point, "z", ANY_ELEMENT), one);
    return done ? point : REF_NULL;
}

static void read_affine_point(Product *product, Ref point)
{
    product->x =
        element_to_number(product->numbers, product->field, MEMBER_REF(point, "x", IMMUTABLE_ELEMENT));
    product->y =
        element_to_number(product->numbers, product->field, MEMBER_REF(point, "y", IMMUTABLE_ELEMENT));
}

static BIGNUM *read_coordinate(const Product *product, Ref integer)
{
    BIGNUM *number = number_from_big_integer(product->numbers, integer);
    return number && libcrypto.BN_cmp(number, product->field->modulus) < 0 ? number : NULL;
}

static void read_ec_point(Product *product, Ref any_point)
{
    Ref point = EXACTLY(EC_POINT_CLASS, any_point);
    product->x = read_coordinate(product, MEMBER_REF(point, "x", "L" BIG_INTEGER ";"));
    product->y = read_coordinate(product, MEMBER_REF(point, "y", "L" BIG_INTEGER ";"));
}

static Value multiply(Thread *t, Value *args, void (*read_point)(Product *, Ref))
{
    if (!libcrypto_open(t))
        return DECLINED;
    NUMBER_SCOPE(numbers);
    Ref b = MEMBER_REF(args[0].ref, "b", IMMUTABLE_ELEMENT);
    Product product = {numbers, element_field(b)};
    product.b = element_to_number(numbers, product.field, b);
    if (!product.b)
        return DECLINED;
    read_point(&product, args[1].ref);
    product.scalar = read_scalar(&product, args[2].ref);
    if (!product.x || !product.y || !product.scalar)
        return DECLINED;
    libcrypto_enter(t);
    bool done = compute(&product);
    libcrypto_leave(t);
    Ref point = done ? new_point(t, &product, args[0].ref) : REF_NULL;
    return point ? ref_result(point) : DECLINED;
}

ROUTINE(multiply_affine_point)
{
    return multiply(t, args, read_affine_point);
}

ROUTINE(multiply_ec_point)
{
    return multiply(t, args, read_ec_point);
}

/* Replaces the coordinate `u` with that of its product. The base point is faster, and needs no `u`. In native
 * state. */
static bool exchange(const char *algorithm, const uint8_t *scalar, uint8_t *u, size_t length, bool is_base)
{
    OSSL_LIB_CTX *library = libcrypto_context();
    EVP_PKEY *own = libcrypto.EVP_PKEY_new_raw_private_key_ex(library, algorithm, NULL, scalar, length);
    bool done = own && is_base && libcrypto.EVP_PKEY_get_raw_public_key(own, u, &length);
    if (own && !is_base) {
        EVP_PKEY *peer = libcrypto.EVP_PKEY_new_raw_public_key_ex(library, algorithm, NULL, u, length);
        EVP_PKEY_CTX *context = libcrypto.EVP_PKEY_CTX_new_from_pkey(library, own, NULL);
        done = peer && context && libcrypto.EVP_PKEY_derive_init(context) > 0 &&
               libcrypto.EVP_PKEY_derive_set_peer_ex(context, peer, false) > 0 &&
               libcrypto.EVP_PKEY_derive(context, u, &length) > 0;
        libcrypto.EVP_PKEY_CTX_free(context);
        libcrypto.EVP_PKEY_free(peer);
    }
    libcrypto.EVP_PKEY_free(own);
    return done;
}

/* Every caller has clamped the scalar, as the library does again. */
ROUTINE(multiply_montgomery)
{
    if (!libcrypto_open(t))
        return DECLINED;
    NUMBER_SCOPE(numbers);
    const PrimeField *field = element_field(args[2].ref);
    BIGNUM *number = element_to_number(numbers, field, args[2].ref);
    uint8_t scalar[MAX_ELEMENT_BYTES], u[MAX_ELEMENT_BYTES];
    if (!number || (field->curve != NID_X25519 && field->curve != NID_X448) ||
        !array_has_length(args[1].ref, field->size_bytes) ||
        libcrypto.BN_bn2lebinpad(number, u, field->size_bytes) < 0)
        return DECLINED;
    memcpy(scalar, array_data(args[1].ref), (size_t)field->size_bytes);
    bool is_base = args[2].ref == MEMBER_REF(args[0].ref, "basePoint", IMMUTABLE_ELEMENT);
    libcrypto_enter(t);
    bool done = exchange(field->curve == NID_X25519 ? "X25519" : "X448", scalar, u, (size_t)field->size_bytes,
                         is_base) &&
                libcrypto.BN_lebin2bn(u, field->size_bytes, number);
    libcrypto_leave(t);
    explicit_bzero(scalar, sizeof scalar);
    explicit_bzero(u, sizeof u);
    Ref product = done ? element_new(t, numbers, field, args[2].ref, number) : REF_NULL;
    return product ? ref_result(product) : DECLINED;
}

static const Intrinsic weierstrass[] = {
    {"multiply", "(L" POINTS "AffinePoint;[B)L" POINTS "MutablePoint;", RUNNING(multiply_affine_point)},
    {"multiply", "(L" EC_POINT_CLASS ";[B)L" POINTS "MutablePoint;", RUNNING(multiply_ec_point)},
    {0},
};

static const Intrinsic montgomery[] = {
    {"pointMultiply", "([B" IMMUTABLE_ELEMENT ")" ANY_ELEMENT, RUNNING(multiply_montgomery)},
    {0},
};

const IntrinsicClass curve_intrinsics[] = {
    {EC "ECOperations", weierstrass,
     ELEMENT_HELPERS " " POINTS "AffinePoint " POINTS "ProjectivePoint " POINTS
                     "ProjectivePoint$Mutable " POINTS "ProjectivePoint$Immutable"},
    {EC "XECOperations", montgomery, ELEMENT_HELPERS " " EC "XECParameters"},
    {0},
};
