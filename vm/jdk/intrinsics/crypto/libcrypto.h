/* OpenSSL's libcrypto, opened when a program first has enough work for it. Where it cannot be opened, every
 * intrinsic in this folder declines.
 *
 * All lasting state stays in the JDK's objects, in the JDK's form. So its Java code can take over from the
 * library at any call, and cloning, resetting and collecting those objects need nothing from here. */
#pragma once

/* Only the older functions of digests and GHASH let a caller set their state. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/md5.h>
#include <openssl/modes.h>
#include <openssl/params.h>
#include <openssl/sha.h>

#include "runtime/stacks/thread.h"

#define LIBCRYPTO_FUNCTIONS(X)         \
    X(BN_CTX_end)                      \
    X(BN_CTX_free)                     \
    X(BN_CTX_get)                      \
    X(BN_CTX_new_ex)                   \
    X(BN_CTX_start)                    \
    X(BN_MONT_CTX_new)                 \
    X(BN_MONT_CTX_set)                 \
    X(BN_add)                          \
    X(BN_bin2bn)                       \
    X(BN_bn2binpad)                    \
    X(BN_bn2lebinpad)                  \
    X(BN_cmp)                          \
    X(BN_dup)                          \
    X(BN_is_odd)                       \
    X(BN_is_one)                       \
    X(BN_lebin2bn)                     \
    X(BN_lshift)                       \
    X(BN_mod_exp_mont)                 \
    X(BN_mod_exp_mont_consttime)       \
    X(BN_mod_inverse)                  \
    X(BN_mod_mul_montgomery)           \
    X(BN_mod_sub)                      \
    X(BN_new)                          \
    X(BN_nnmod)                        \
    X(BN_num_bits)                     \
    X(BN_set_bit)                      \
    X(BN_set_flags)                    \
    X(BN_sub_word)                     \
    X(CRYPTO_gcm128_aad)               \
    X(CRYPTO_gcm128_init)              \
    X(CRYPTO_gcm128_new)               \
    X(CRYPTO_gcm128_release)           \
    X(EC_GROUP_get0_generator)         \
    X(EC_GROUP_get_curve)              \
    X(EC_GROUP_new_by_curve_name_ex)   \
    X(EC_POINT_clear_free)             \
    X(EC_POINT_cmp)                    \
    X(EC_POINT_get_affine_coordinates) \
    X(EC_POINT_is_at_infinity)         \
    X(EC_POINT_mul)                    \
    X(EC_POINT_new)                    \
    X(EC_POINT_set_affine_coordinates) \
    X(ERR_pop_to_mark)                 \
    X(ERR_set_mark)                    \
    X(EVP_CIPHER_CTX_free)             \
    X(EVP_CIPHER_CTX_get_params)       \
    X(EVP_CIPHER_CTX_new)              \
    X(EVP_CIPHER_fetch)                \
    X(EVP_Cipher)                      \
    X(EVP_CipherFinal_ex)              \
    X(EVP_CipherInit_ex2)              \
    X(EVP_DigestSign)                  \
    X(EVP_DigestSignInit_ex)           \
    X(EVP_DigestVerify)                \
    X(EVP_DigestVerifyInit_ex)         \
    X(EVP_MD_CTX_free)                 \
    X(EVP_MD_CTX_new)                  \
    X(EVP_PKEY_CTX_free)               \
    X(EVP_PKEY_CTX_new_from_pkey)      \
    X(EVP_PKEY_derive)                 \
    X(EVP_PKEY_derive_init)            \
    X(EVP_PKEY_derive_set_peer_ex)     \
    X(EVP_PKEY_free)                   \
    X(EVP_PKEY_get_raw_public_key)     \
    X(EVP_PKEY_new_raw_private_key_ex) \
    X(EVP_PKEY_new_raw_public_key_ex)  \
    X(MD5_Update)                      \
    X(OPENSSL_init_crypto)             \
    X(OSSL_LIB_CTX_new)                \
    X(SHA1_Update)                     \
    X(SHA256_Update)                   \
    X(SHA512_Update)

/* Filled in once libcrypto_is_open. */
extern struct Libcrypto {
#define DECLARE(name) __typeof__(name) *(name);
    LIBCRYPTO_FUNCTIONS(DECLARE)
#undef DECLARE
} libcrypto;

bool libcrypto_is_open(void);
/* Returns whether it is open. May collect. */
bool libcrypto_open(Thread *t);
/* The same for work that takes about `java_nanos` longer in Java. Opening costs a millisecond and a megabyte
 * or two, so it waits until such work has added up to as much. */
bool libcrypto_open_if_worthwhile(Thread *t, int64_t java_nanos);

/* Our own, so that the providers that the system or a JNI library has configured change no result. The first
 * call is slow, and must be in native state. */
OSSL_LIB_CTX *libcrypto_context(void);

/* Work in native state, between these two, leaves nothing in the thread's queue of errors, which a JNI
 * library may read. The second may collect. */
void libcrypto_enter(Thread *t);
void libcrypto_leave(Thread *t);
