#include "vm/jdk/intrinsics/crypto/transfer.h"

#include <pthread.h>
#include <stdlib.h>

#include "vm/jdk/intrinsics/steps.h"

#define KEY_LENGTHS 3 /* Of 16, 24 and 32 bytes. */

static const char algorithm_names[CIPHER_KIND_COUNT][KEY_LENGTHS][20] = {
    [CIPHER_AES_ECB] = {"AES-128-ECB", "AES-192-ECB", "AES-256-ECB"},
    [CIPHER_AES_CBC] = {"AES-128-CBC", "AES-192-CBC", "AES-256-CBC"},
    [CIPHER_AES_CTR] = {"AES-128-CTR", "AES-192-CTR", "AES-256-CTR"},
    [CIPHER_AES_GCM] = {"AES-128-GCM", "AES-192-GCM", "AES-256-GCM"},
    [CIPHER_CHACHA20] = {"", "", "ChaCha20"},
    [CIPHER_CHACHA20_POLY1305] = {"", "", "ChaCha20-Poly1305"},
};

typedef struct {
    EVP_CIPHER_CTX *context;
    uint8_t key[MAX_KEY_BYTES];
    int32_t key_bytes; /* 0 while the context has no key. */
    bool encrypting;
} KeyedCipher;

static EVP_CIPHER *algorithms[CIPHER_KIND_COUNT][KEY_LENGTHS];
/* Holds each thread's array of a KeyedCipher for each kind. */
static pthread_key_t thread_ciphers;
/* Its store publishes those two. */
static _Atomic bool ready;

static void release_ciphers(void *value)
{
    KeyedCipher *ciphers = value;
    for (int kind = 0; kind < CIPHER_KIND_COUNT; kind++)
        libcrypto.EVP_CIPHER_CTX_free(ciphers[kind].context);
    explicit_bzero(ciphers, CIPHER_KIND_COUNT * sizeof *ciphers);
    free(ciphers);
}

static void fetch_algorithms(void)
{
    for (int kind = 0; kind < CIPHER_KIND_COUNT; kind++)
        for (int i = 0; i < KEY_LENGTHS; i++)
            if (*algorithm_names[kind][i])
                algorithms[kind][i] =
                    libcrypto.EVP_CIPHER_fetch(libcrypto_context(), algorithm_names[kind][i], NULL);
    /* The first context reads the library's configuration, which must not happen in running state. */
    EVP_CIPHER_CTX *first = libcrypto.EVP_CIPHER_CTX_new();
    bool works =
        first && libcrypto.EVP_CipherInit_ex2(first, algorithms[CIPHER_AES_ECB][0], NULL, NULL, true, NULL);
    libcrypto.EVP_CIPHER_CTX_free(first);
    ready = works && pthread_key_create(&thread_ciphers, release_ciphers) == 0;
}

bool ciphers_open(Thread *t)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (unlikely(!ready) && libcrypto_open(t)) {
        libcrypto_enter(t);
        pthread_once(&once, fetch_algorithms);
        libcrypto_leave(t);
    }
    return ready;
}

bool secrets_are_equal(const uint8_t *a, const uint8_t *b, int32_t count)
{
    uint64_t difference = 0;
    int32_t at = 0;
    for (; count - at >= 8; at += 8)
        difference |= load_word(a + at) ^ load_word(b + at);
    for (; at < count; at++)
        difference |= a[at] ^ b[at];
    return difference == 0;
}

static KeyedCipher *thread_cipher(CipherKind kind)
{
    KeyedCipher *ciphers = pthread_getspecific(thread_ciphers);
    if (unlikely(!ciphers)) {
        ciphers = xcalloc(CIPHER_KIND_COUNT, sizeof *ciphers);
        pthread_setspecific(thread_ciphers, ciphers);
    }
    if (unlikely(!ciphers[kind].context))
        ciphers[kind].context = libcrypto.EVP_CIPHER_CTX_new();
    return &ciphers[kind];
}

EVP_CIPHER_CTX *cipher_begin(CipherKind kind, bool encrypting, const uint8_t *key, int32_t key_bytes,
                             const uint8_t *iv)
{
    assert(ready);
    if (key_bytes != 16 && key_bytes != 24 && key_bytes != 32)
        return NULL;
    const EVP_CIPHER *algorithm = algorithms[kind][key_bytes / 8 - 2];
    KeyedCipher *cipher = thread_cipher(kind);
    if (!algorithm || !cipher->context)
        return NULL;
    bool same_algorithm = cipher->key_bytes == key_bytes;
    bool same_key =
        same_algorithm && cipher->encrypting == encrypting && secrets_are_equal(cipher->key, key, key_bytes);
    if (same_key && !iv)
        return cipher->context;
    if (!same_key)
        memcpy(cipher->key, key, (size_t)key_bytes);
    bool done = libcrypto.EVP_CipherInit_ex2(cipher->context, same_algorithm ? NULL : algorithm,
                                             same_key ? NULL : cipher->key, iv, encrypting, NULL);
    cipher->key_bytes = done ? key_bytes : 0;
    cipher->encrypting = encrypting;
    return done ? cipher->context : NULL;
}

void cipher_run(EVP_CIPHER_CTX *cipher, uint8_t *out, const uint8_t *in, int32_t count)
{
    if (libcrypto.EVP_Cipher(cipher, out, in, (unsigned)count) != count)
        fatal("libcrypto refused %d bytes for a cipher that it had set up", count);
}

bool transfer_overlaps(const Transfer *transfer)
{
    return *transfer->in == *transfer->out && abs(transfer->in_at - transfer->out_at) < transfer->count;
}

bool transfer_is_valid(const Transfer *transfer)
{
    return array_has(*transfer->in, transfer->in_at, transfer->count) &&
           array_has(*transfer->out, transfer->out_at, transfer->count) &&
           !(transfer_overlaps(transfer) && transfer->out_at > transfer->in_at);
}

bool transfer_from_arguments(Transfer *transfer, Value *args)
{
    *transfer = (Transfer){
        .in = &args[0].ref, .in_at = args[1].i, .count = args[2].i, .out = &args[3].ref, .out_at = args[4].i};
    return transfer_is_valid(transfer);
}

static void advance(Transfer *transfer, int32_t count)
{
    assert(count <= transfer->count);
    transfer->in_at += count;
    transfer->out_at += count;
    transfer->count -= count;
}

void transfer_run(Thread *t, Transfer *transfer, EVP_CIPHER_CTX *cipher, int32_t count)
{
    /* The library takes ranges that are the same or apart. */
    bool shifts = transfer_overlaps(transfer) && transfer->in_at != transfer->out_at;
    while (count > 0) {
        int32_t slice = smaller(count, SLICE_BYTES);
        uint8_t *in = transfer_input(transfer), *out = transfer_output(transfer);
        cipher_run(cipher, out, shifts ? memmove(out, in, (size_t)slice) : in, slice);
        advance(transfer, slice);
        count -= slice;
        if (count > 0)
            gc_poll(&t->mutator);
    }
}

void transfer_xor(Transfer *transfer, const uint8_t *key_stream, int32_t count)
{
    uint8_t *in = transfer_input(transfer), *out = transfer_output(transfer);
    for (int32_t i = 0; i < count; i++)
        out[i] = in[i] ^ key_stream[i];
    advance(transfer, count);
}

void transfer_finish_stream(Thread *t, Transfer *transfer, EVP_CIPHER_CTX *cipher, Handle key_stream,
                            int32_t block_bytes)
{
    transfer_run(t, transfer, cipher, transfer->count - transfer->count % block_bytes);
    if (transfer->count == 0)
        return;
    uint8_t *block = memset(array_data(*key_stream), 0, (size_t)block_bytes);
    cipher_run(cipher, block, block, block_bytes);
    transfer_xor(transfer, block, transfer->count);
}

void transfer_seal(Thread *t, Transfer *transfer, EVP_CIPHER_CTX *cipher, const uint8_t *associated,
                   int32_t associated_bytes, int32_t tag_bytes)
{
    if (associated_bytes > 0)
        cipher_run(cipher, NULL, associated, associated_bytes);
    transfer_run(t, transfer, cipher, transfer->count);
    uint8_t *end = transfer_output(transfer);
    OSSL_PARAM tag[] = {OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, end, (size_t)tag_bytes),
                        OSSL_PARAM_END};
    int written;
    if (!libcrypto.EVP_CipherFinal_ex(cipher, end, &written) ||
        !libcrypto.EVP_CIPHER_CTX_get_params(cipher, tag))
        fatal("libcrypto gave no tag for a message that it had encrypted");
}
