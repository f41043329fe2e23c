/* ChaCha20 (RFC 8439). The JDK keeps the cipher's sixteen words, and a buffer of key stream that is partly
 * spent. */
#include "vm/jdk/intrinsics/crypto/transfer.h"

#define BLOCK_BYTES 64
#define STATE_WORDS 16
#define KEY_WORD 4
#define NONCE_WORD 13

static EVP_CIPHER_CTX *begin(Ref state, int64_t counter)
{
    if (!array_has_length(state, STATE_WORDS))
        return NULL;
    const uint32_t *words = array_data(state);
    uint32_t iv[] = {(uint32_t)counter, words[NONCE_WORD], words[NONCE_WORD + 1], words[NONCE_WORD + 2]};
    return cipher_begin(CIPHER_CHACHA20, true, (const uint8_t *)(words + KEY_WORD), MAX_KEY_BYTES,
                        (const uint8_t *)iv);
}

/* From JDK 21 on it returns how much it made. */
ROUTINE(make_block)
{
    EVP_CIPHER_CTX *cipher = ciphers_open(t) ? begin(args[0].ref, args[1].j) : NULL;
    if (!cipher || !array_has(args[2].ref, 0, BLOCK_BYTES))
        return DECLINED;
    uint8_t *block = memset(array_data(args[2].ref), 0, BLOCK_BYTES);
    cipher_run(cipher, block, block, BLOCK_BYTES);
    return int_result(BLOCK_BYTES);
}

ROUTINE(transform)
{
    HANDLE_SCOPE(t);
    Transfer transfer;
    if (!transfer_from_arguments(&transfer, args + 1) || !ciphers_open(t))
        return DECLINED;
    Ref self = args[0].ref;
    Handle key_stream = handle_new(t, MEMBER_REF(self, "keyStream", "[B"));
    int64_t *counter_field = MEMBER_LONG(self, "counter"),
            *last_counter = MEMBER_LONG(self, "finalCounterValue");
    /* JDK 17 has no limit: its buffer is one block. */
    int32_t *used_field = MEMBER_INT(self, "keyStrOffset"), *limit_field = MEMBER_INT(self, "keyStrLimit");
    if (!counter_field || !last_counter || !used_field || !array_has(*key_stream, 0, BLOCK_BYTES))
        return DECLINED;
    int32_t used = *used_field, limit = limit_field ? *limit_field : array_length(*key_stream);
    if (!array_has(*key_stream, used, (int64_t)limit - used) || (!limit_field && limit != BLOCK_BYTES))
        return DECLINED;
    int32_t spare = smaller(limit - used, transfer.count), rest = transfer.count - spare;
    int64_t counter = *counter_field, blocks = ((int64_t)rest + BLOCK_BYTES - 1) / BLOCK_BYTES;
    /* Where the counter's word wraps, the library would carry into the nonce and the JDK does not. */
    if ((uint32_t)counter + blocks > UINT32_MAX || counter > *last_counter - blocks)
        return DECLINED;
    EVP_CIPHER_CTX *cipher = rest ? begin(MEMBER_REF(self, "startState", "[I"), counter) : NULL;
    if (rest && !cipher)
        return DECLINED;
    transfer_xor(&transfer, ELEMENTS(uint8_t, *key_stream) + used, spare);
    *used_field = rest ? (rest - 1) % BLOCK_BYTES + 1 : used + spare;
    *counter_field = counter + blocks;
    if (rest && limit_field)
        *limit_field = BLOCK_BYTES;
    transfer_finish_stream(t, &transfer, cipher, key_stream, BLOCK_BYTES);
    return DONE;
}

static const Intrinsic chacha20[] = {
    {"chaCha20Block", "([IJ[B)V", RUNNING(make_block)},
    {"chaCha20Block", "([IJ[B)I", RUNNING(make_block)},
    {"chaCha20Transform", "([BII[BI)V", RUNNING(transform)},
    {0},
};

const IntrinsicClass chacha20_intrinsics[] = {{SUN_JCE "ChaCha20Cipher", chacha20}, {0}};
