/* Ed25519 (RFC 8032), without a context or a hash beforehand. Its signatures have no random part. */
#include <stdlib.h>
#include <string.h>

#include "vm/jdk/intrinsics/crypto/elements.h"

#define ED "sun/security/ec/ed/"
#define SPEC "java/security/spec/EdDSAParameterSpec"
#define KEY_BYTES 32
#define SIGNATURE_BYTES 64
/* The message is copied with no poll. */
#define MAX_MESSAGE_BYTES (256 * 1024)

/* Copies, for use in native state. */
typedef struct {
    uint8_t key[KEY_BYTES], signature[SIGNATURE_BYTES];
    size_t message_bytes;
    uint8_t message[];
} Job;

static bool is_plain_ed25519(Ref operations, Ref any_spec)
{
    Ref spec = EXACTLY(SPEC, any_spec), curve = MEMBER_REF(operations, "params", "L" ED "EdDSAParameters;");
    const PrimeField *field = element_field(MEMBER_REF(curve, "d", IMMUTABLE_ELEMENT));
    const uint8_t *prehash = MEMBER_ADDRESS(spec, "prehash", "Z");
    RefSlot *context = MEMBER_ADDRESS(spec, "context", "[B");
    return field && field->curve == NID_X25519 && prehash && !*prehash && context && !gc_load(context);
}

/* Null unless the arguments suit the library. The caller frees it. */
static Job *job_new(Ref operations, Ref spec, Ref key, Ref message)
{
    if (!is_plain_ed25519(operations, spec) || !array_has_length(key, KEY_BYTES) || !message ||
        array_length(message) > MAX_MESSAGE_BYTES)
        return NULL;
    Job *job = xmalloc(sizeof *job + (size_t)array_length(message));
    job->message_bytes = (size_t)array_length(message);
    memcpy(job->key, array_data(key), KEY_BYTES);
    memcpy(job->message, array_data(message), job->message_bytes);
    return job;
}

/* Signs, or returns whether the signature is right. Wipes the key. May collect. */
static bool job_run(Thread *t, Job *job, bool signing)
{
    libcrypto_enter(t);
    OSSL_LIB_CTX *library = libcrypto_context();
    EVP_PKEY *key =
        (signing ? libcrypto.EVP_PKEY_new_raw_private_key_ex
                 : libcrypto.EVP_PKEY_new_raw_public_key_ex)(library, "ED25519", NULL, job->key, KEY_BYTES);
    explicit_bzero(job->key, KEY_BYTES);
    EVP_MD_CTX *context = libcrypto.EVP_MD_CTX_new();
    size_t length = SIGNATURE_BYTES;
    bool done =
        key && context &&
        (signing ? libcrypto.EVP_DigestSignInit_ex
                 : libcrypto.EVP_DigestVerifyInit_ex)(context, NULL, NULL, library, NULL, key, NULL) == 1 &&
        (signing
             ? libcrypto.EVP_DigestSign(context, job->signature, &length, job->message, job->message_bytes)
             : libcrypto.EVP_DigestVerify(context, job->signature, length, job->message,
                                          job->message_bytes)) == 1;
    libcrypto.EVP_MD_CTX_free(context);
    libcrypto.EVP_PKEY_free(key);
    libcrypto_leave(t);
    return done;
}

ROUTINE(sign)
{
    AUTO_FREE Job *job =
        libcrypto_open(t) ? job_new(args[0].ref, args[1].ref, args[2].ref, args[3].ref) : NULL;
    return job && job_run(t, job, true) ? ref_result(array_from_bytes(t, job->signature, SIGNATURE_BYTES))
                                        : DECLINED;
}

/* The JDK calculates with a point and hashes an encoding, and a key of the program's own may give two that
 * differ. */
static bool is_encoding_of(const uint8_t *key, Ref point)
{
    NUMBER_SCOPE(numbers);
    Ref java_y = MEMBER_REF(point, "y", IMMUTABLE_ELEMENT);
    const PrimeField *field = element_field(java_y);
    BIGNUM *x = element_to_number(numbers, field, MEMBER_REF(point, "x", IMMUTABLE_ELEMENT));
    BIGNUM *y = element_to_number(numbers, field, java_y);
    uint8_t encoding[KEY_BYTES];
    return x && y && (!libcrypto.BN_is_odd(x) || libcrypto.BN_set_bit(y, 8 * KEY_BYTES - 1)) &&
           libcrypto.BN_bn2lebinpad(y, encoding, KEY_BYTES) == KEY_BYTES &&
           memcmp(encoding, key, KEY_BYTES) == 0;
}

/* What the library accepts, the JDK does. For the rest, only the JDK knows whether to return false or to
 * throw. */
ROUTINE(verify)
{
    AUTO_FREE Job *job =
        libcrypto_open(t) ? job_new(args[0].ref, args[1].ref, args[3].ref, args[4].ref) : NULL;
    if (!job || !is_encoding_of(job->key, args[2].ref) || !array_has_length(args[5].ref, SIGNATURE_BYTES))
        return DECLINED;
    memcpy(job->signature, array_data(args[5].ref), SIGNATURE_BYTES);
    return job_run(t, job, false) ? int_result(true) : DECLINED;
}

static const Intrinsic operations[] = {
    {"sign", "(L" SPEC ";[B[B)[B", RUNNING(sign)},
    {"verify", "(L" SPEC ";L" POINTS "AffinePoint;[B[B[B)Z", RUNNING(verify)},
    {0},
};

const IntrinsicClass edwards_intrinsics[] = {
    {ED "EdDSAOperations", operations,
     ELEMENT_HELPERS " " ED "EdDSAParameters " ED "EdECOperations " ED "Ed25519Operations " POINTS
                     "AffinePoint"},
    {0},
};
