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

static bool write_block(Ref state, int64_t counter, Ref key_stream)
{
    EVP_CIPHER_CTX *cipher = array_has(key_stream, 0, BLOCK_BYTES) ? begin(state, counter) : NULL;
    if (!cipher)
        return false;
    uint8_t *block = memset(array_data(key_stream), 0, BLOCK_BYTES);
    cipher_run(cipher, block, block, BLOCK_BYTES);
    return true;
}

/* From JDK 21 on it returns how much it made. */
ROUTINE(make_block)
{
    return ciphers_open(t) && write_block(args[0].ref, args[1].j, args[2].ref) ? int_result(BLOCK_BYTES)
                                                                               : DECLINED;
}

/* A cipher's place in its key stream. The pointers are to its fields, and valid until the next possible
 * collection. */
typedef struct {
    Ref state, buffer;
    int64_t counter;     /* Of the block after those in the buffer. */
    int32_t used, limit; /* Bytes of the buffer. */
    int64_t *counter_field;
    int32_t *used_field, *limit_field; /* JDK 17 has no limit: its buffer is one block. */
} Place;

static bool find_place(Ref cipher, Place *place)
{
    *place = (Place){.state = MEMBER_REF(cipher, "startState", "[I"),
                     .buffer = MEMBER_REF(cipher, "keyStream", "[B"),
                     .counter_field = MEMBER_LONG(cipher, "counter"),
                     .used_field = MEMBER_INT(cipher, "keyStrOffset"),
                     .limit_field = MEMBER_INT(cipher, "keyStrLimit")};
    if (!place->counter_field || !place->used_field || !array_has_length(place->state, STATE_WORDS) ||
        !array_has(place->buffer, 0, BLOCK_BYTES))
        return false;
    place->counter = *place->counter_field;
    place->used = *place->used_field;
    place->limit = place->limit_field ? *place->limit_field : array_length(place->buffer);
    return array_has(place->buffer, place->used, (int64_t)place->limit - place->used) &&
           (place->limit_field || place->limit == BLOCK_BYTES);
}

static int64_t blocks_for(int32_t count)
{
    return ((int64_t)count + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

/* To `count` bytes, at least one, past the start of block `counter`. The caller puts the last block in the
 * buffer. */
static void move_place(const Place *place, int64_t counter, int32_t count)
{
    *place->counter_field = counter + blocks_for(count);
    *place->used_field = (count - 1) % BLOCK_BYTES + 1;
    if (place->limit_field)
        *place->limit_field = BLOCK_BYTES;
}

ROUTINE(transform)
{
    HANDLE_SCOPE(t);
    Transfer transfer;
    Place place;
    if (!transfer_from_arguments(&transfer, args + 1) || !ciphers_open(t) || !find_place(args[0].ref, &place))
        return DECLINED;
    int32_t spare = smaller(place.limit - place.used, transfer.count), rest = transfer.count - spare;
    const int64_t *last_counter = MEMBER_LONG(args[0].ref, "finalCounterValue");
    /* Where the counter's word wraps, the library would carry into the nonce and the JDK does not. */
    if (!last_counter || place.counter > *last_counter - blocks_for(rest) ||
        (uint32_t)place.counter + blocks_for(rest) > UINT32_MAX)
        return DECLINED;
    EVP_CIPHER_CTX *cipher = rest ? begin(place.state, place.counter) : NULL;
    if (rest && !cipher)
        return DECLINED;
    transfer_xor(&transfer, ELEMENTS(uint8_t, place.buffer) + place.used, spare);
    if (rest)
        move_place(&place, place.counter, rest);
    else
        *place.used_field = place.used + spare;
    transfer_finish_stream(t, &transfer, cipher, handle_new(t, place.buffer), BLOCK_BYTES);
    return DONE;
}

/* Whether the cipher has taken nothing but associated data. Its first block was the key of Poly1305. */
static bool is_fresh(Ref cipher, const Place *place)
{
    const uint8_t *initialized = MEMBER_ADDRESS(cipher, "initialized", "Z"),
                  *begun = MEMBER_ADDRESS(cipher, "aadDone", "Z");
    return initialized && *initialized && begun && !*begun && place->used == 0 &&
           place->counter == 1 + place->limit / BLOCK_BYTES;
}

/* ChaCha20-Poly1305 for a message that is encrypted in one call, as each record of TLS is. The associated
 * data must be less than a block of Poly1305, which then still holds it. */
ROUTINE(seal)
{
    Transfer transfer;
    if (!transfer_from_arguments(&transfer, args + 1) || transfer.count <= BLOCK_BYTES ||
        !array_has(*transfer.out, transfer.out_at, (int64_t)transfer.count + TAG_BYTES) || !ciphers_open(t))
        return DECLINED;
    Ref self = MEMBER_REF(args[0].ref, "this$0", "L" SUN_JCE "ChaCha20Cipher;");
    Ref poly1305 = MEMBER_REF(self, "authenticator", "L" SUN_JCE "Poly1305;"),
        associated = MEMBER_REF(poly1305, "block", "[B");
    int64_t *associated_total = MEMBER_LONG(self, "aadLen");
    int32_t *waiting = MEMBER_INT(poly1305, "blockOffset"), associated_bytes = waiting ? *waiting : -1;
    Place place;
    if (!find_place(self, &place) || !is_fresh(self, &place) || !associated_total ||
        *associated_total != associated_bytes || !array_has(associated, 0, associated_bytes))
        return DECLINED;
    const uint32_t *words = array_data(place.state);
    EVP_CIPHER_CTX *cipher = cipher_begin(CIPHER_CHACHA20_POLY1305, true, (const uint8_t *)(words + KEY_WORD),
                                          MAX_KEY_BYTES, (const uint8_t *)(words + NONCE_WORD));
    /* The JDK does not always forbid more input, which must then get key stream that is new. */
    if (!cipher || !write_block(place.state, blocks_for(transfer.count), place.buffer))
        return DECLINED;
    move_place(&place, 1, transfer.count);
    *associated_total = *waiting = 0;
    transfer_seal(t, &transfer, cipher, array_data(associated), associated_bytes, TAG_BYTES);
    return int_result(args[3].i + TAG_BYTES);
}

static const Intrinsic chacha20[] = {
    {"chaCha20Block", "([IJ[B)V", RUNNING(make_block)},
    {"chaCha20Block", "([IJ[B)I", RUNNING(make_block)},
    {"chaCha20Transform", "([BII[BI)V", RUNNING(transform)},
    {0},
};

static const Intrinsic encrypting[] = {{"doFinal", "([BII[BI)I", RUNNING(seal)}, {0}};

const IntrinsicClass chacha20_intrinsics[] = {
    {SUN_JCE "ChaCha20Cipher", chacha20},
    {SUN_JCE "ChaCha20Cipher$EngineAEADEnc", encrypting, SUN_JCE "ChaCha20Cipher " SUN_JCE "Poly1305"},
    {0},
};
