/* AES blocks and GHASH, on a CPU that has instructions for them. */
#include <string.h>

#include "runtime/objects/known.h"
#include "vm/jdk/intrinsics/crypto_instructions.h"
#include "vm/jdk/intrinsics/leaf.h"

#define PROVIDER "com/sun/crypto/provider/"

typedef bool (*BlockCipher)(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out);

static Value crypt_block(BlockCipher crypt, Ref cipher, Ref in, int32_t in_start, Ref out, int32_t out_start)
{
    Ref keys = object_get_ref(cipher, KNOWN_OFFSET(PROVIDER "AESCrypt", "K"));
    if (!array_has(keys, 0, 8) || !array_has(in, in_start, CIPHER_BLOCK_BYTES) ||
        !array_has(out, out_start, CIPHER_BLOCK_BYTES))
        return DECLINED;
    int rounds = array_length(keys) / 4 - 1;
    return crypt(array_data(keys), rounds, ELEMENTS(uint8_t, in) + in_start,
                 ELEMENTS(uint8_t, out) + out_start)
               ? DONE
               : DECLINED;
}

LEAF(encrypt_block, cipher, in, in_start, out, out_start)
{
    return crypt_block(platform_aes_encrypt, cipher.ref, in.ref, in_start.i, out.ref, out_start.i);
}

LEAF(decrypt_block, cipher, in, in_start, out, out_start)
{
    return crypt_block(platform_aes_decrypt, cipher.ref, in.ref, in_start.i, out.ref, out_start.i);
}

typedef struct {
    uint64_t state[2];
    const uint64_t *key;
} Ghash;

/* Its elements are bytes, and every slice is whole blocks. */
static int32_t step_ghash(void *running, const void *blocks, int32_t count)
{
    Ghash *hash = running;
    return platform_ghash(hash->state, hash->key, blocks, (size_t)count / CIPHER_BLOCK_BYTES) ? count : 0;
}

LEAF(ghash_blocks, bytes, start, blocks, state, key)
{
    int64_t count = (int64_t)blocks.i * CIPHER_BLOCK_BYTES;
    if (!array_has(bytes.ref, start.i, count) || !array_has(state.ref, 0, 2) || !array_has(key.ref, 0, 2))
        return DECLINED;
    Ghash hash = {.key = array_data(key.ref)};
    memcpy(hash.state, array_data(state.ref), sizeof hash.state);
    if (leaf_scan(step_ghash, FIXED(&hash), STREAM(ELEMENTS(uint8_t, bytes.ref) + start.i), (int32_t)count) !=
        count)
        return DECLINED;
    memcpy(array_data(state.ref), hash.state, sizeof hash.state);
    return DONE;
}

static const Intrinsic aes[] = {
    {"encryptBlock", "([BI[BI)V", WRITING(encrypt_block)},
    {"decryptBlock", "([BI[BI)V", WRITING(decrypt_block)},
    {0},
};

static const Intrinsic ghash[] = {
    {"processBlocks", "([BII[J[J)V", WRITING(ghash_blocks)},
    {0},
};

const IntrinsicClass cipher_intrinsics[] = {
    {PROVIDER "AESCrypt", aes},
    {PROVIDER "GHASH", ghash},
    {0},
};
