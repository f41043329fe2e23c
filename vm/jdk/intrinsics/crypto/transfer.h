/* Passing a range of a byte array through one of libcrypto's ciphers, into another. */
#pragma once

#include "vm/jdk/intrinsics/crypto/libcrypto.h"
#include "vm/jdk/intrinsics/crypto/members.h"

#define SUN_JCE "com/sun/crypto/provider/"
#define AES_BLOCK_BYTES 16
#define TAG_BYTES 16
#define MAX_KEY_BYTES 32
/* A routine polls after each slice, which takes 5 to 40 microseconds. It is whole blocks of every kind. */
#define SLICE_BYTES 32768

typedef enum {
    CIPHER_AES_ECB,
    CIPHER_AES_CBC,
    CIPHER_AES_CTR,
    CIPHER_AES_GCM,
    CIPHER_CHACHA20,
    CIPHER_CHACHA20_POLY1305,
    CIPHER_KIND_COUNT,
} CipherKind;

/* Opens the library, and returns whether it has the ciphers. May collect. */
bool ciphers_open(Thread *t);

/* The calling thread's context for that kind, set to the key and to `iv`, which is null for ECB. It keeps its
 * key schedule until it is asked for another. Null for a key of the wrong length, or if memory runs out. */
EVP_CIPHER_CTX *cipher_begin(CipherKind kind, bool encrypting, const uint8_t *key, int32_t key_bytes,
                             const uint8_t *iv);

/* What is left to do. Both ranges lie inside their arrays. */
typedef struct {
    Handle in, out;
    int32_t in_at, out_at, count;
} Transfer;

/* From the arguments `in, inOffset, length, out, outOffset`. False if a range is invalid, or if writing in
 * order would change input that is yet to be read. */
bool transfer_from_arguments(Transfer *transfer, Value *args);
bool transfer_is_valid(const Transfer *transfer);
bool transfer_overlaps(const Transfer *transfer);

static inline uint8_t *transfer_input(const Transfer *transfer)
{
    return ELEMENTS(uint8_t, *transfer->in) + transfer->in_at;
}

static inline uint8_t *transfer_output(const Transfer *transfer)
{
    return ELEMENTS(uint8_t, *transfer->out) + transfer->out_at;
}

/* Each of these takes the next `count` bytes. The first may collect. */
void transfer_run(Thread *t, Transfer *transfer, EVP_CIPHER_CTX *cipher, int32_t count);
void transfer_xor(Transfer *transfer, const uint8_t *key_stream, int32_t count);

/* Takes all that is left through a stream cipher. If that ends inside a block, the block's key stream is left
 * in the byte array `key_stream`. May collect. */
void transfer_finish_stream(Thread *t, Transfer *transfer, EVP_CIPHER_CTX *cipher, Handle key_stream,
                            int32_t block_bytes);

/* Takes all that is left through an authenticating cipher, and writes the tag after it, where the caller has
 * seen room. `associated` is read first, and fits in a slice. May collect. */
void transfer_seal(Thread *t, Transfer *transfer, EVP_CIPHER_CTX *cipher, const uint8_t *associated,
                   int32_t associated_bytes, int32_t tag_bytes);

/* For memory that does not move meanwhile. */
void cipher_run(EVP_CIPHER_CTX *cipher, uint8_t *out, const uint8_t *in, int32_t count);

/* In a time that depends on `count` alone. */
bool secrets_are_equal(const uint8_t *a, const uint8_t *b, int32_t count);
