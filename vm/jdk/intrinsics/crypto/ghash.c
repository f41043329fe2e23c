/* GHASH, the authenticator of GCM.
 *
 * libcrypto hashes whole blocks of associated data exactly as the JDK's GHASH does, but has no call that sets
 * or gets the sum so far. The sum has a place in the context that the library's assembly code relies on, and
 * a known answer confirms that place before it is used. */
#include <endian.h>
#include <pthread.h>

#include "vm/jdk/intrinsics/crypto/transfer.h"

#define SUM_OFFSET 64

/* Holds each thread's GCM128_CONTEXT. */
static pthread_key_t thread_context;
/* Its store publishes that. */
static _Atomic bool ready;

/* The JDK keeps a block as two longs. This converts either way. */
static void swap_halves(void *to, const void *from)
{
    uint64_t halves[2];
    memcpy(halves, from, sizeof halves);
    halves[0] = be64toh(halves[0]);
    halves[1] = be64toh(halves[1]);
    memcpy(to, halves, sizeof halves);
}

/* Stands for the block cipher, which the library asks only for the key of the hash. */
static void give_key(__attribute__((unused)) const unsigned char in[16], unsigned char out[16],
                     const void *key)
{
    swap_halves(out, key);
}

static void hash(GCM128_CONTEXT *context, uint64_t *sum, uint64_t *key, const uint8_t *bytes, int32_t count)
{
    libcrypto.CRYPTO_gcm128_init(context, key, give_key);
    swap_halves((uint8_t *)context + SUM_OFFSET, sum);
    libcrypto.CRYPTO_gcm128_aad(context, bytes, (size_t)count);
    swap_halves(sum, (uint8_t *)context + SUM_OFFSET);
}

static GCM128_CONTEXT *new_context(void)
{
    return libcrypto.CRYPTO_gcm128_new((uint64_t[2]){0}, give_key);
}

static void release_context(void *context)
{
    libcrypto.CRYPTO_gcm128_release(context);
}

/* The highest bit is the field's 1 and the next its x, so this multiplies by x: a shift to the right. */
static void check_library(void)
{
    uint64_t key[2] = {1ULL << 62, 0}, sum[2] = {0x11, 0x20};
    GCM128_CONTEXT *context = new_context();
    if (context)
        hash(context, sum, key, (const uint8_t[AES_BLOCK_BYTES]){[15] = 0x46}, AES_BLOCK_BYTES);
    release_context(context);
    ready = sum[0] == 0x08 && sum[1] == (1ULL << 63 | 0x33) &&
            pthread_key_create(&thread_context, release_context) == 0;
}

/* Null if the library cannot be used. May collect. */
static GCM128_CONTEXT *open_context(Thread *t)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (unlikely(!ready) && libcrypto_open(t))
        pthread_once(&once, check_library);
    if (!ready)
        return NULL;
    GCM128_CONTEXT *context = pthread_getspecific(thread_context);
    if (unlikely(!context))
        pthread_setspecific(thread_context, context = new_context());
    return context;
}

ROUTINE(hash_blocks)
{
    Handle bytes = &args[0].ref, sum = &args[3].ref, key = &args[4].ref;
    int64_t at = args[1].i, count = (int64_t)args[2].i * AES_BLOCK_BYTES;
    GCM128_CONTEXT *context = open_context(t);
    if (!context || !array_has(*bytes, at, count) || !array_has(*sum, 0, 2) || !array_has(*key, 0, 2))
        return DECLINED;
    for (int64_t end = at + count; at < end; at += SLICE_BYTES) {
        hash(context, array_data(*sum), array_data(*key), ELEMENTS(uint8_t, *bytes) + at,
             smaller((int32_t)(end - at), SLICE_BYTES));
        gc_poll(&t->mutator);
    }
    return DONE;
}

static const Intrinsic ghash[] = {{"processBlocks", "([BII[J[J)V", RUNNING(hash_blocks)}, {0}};

const IntrinsicClass ghash_intrinsics[] = {{SUN_JCE "GHASH", ghash}, {0}};
