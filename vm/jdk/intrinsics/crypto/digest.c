/* MD5, SHA-1 and SHA-2. The JDK buffers and pads, and the library compresses whole blocks. */
#include "vm/jdk/intrinsics/crypto/transfer.h"

#define PROVIDER "sun/security/provider/"
/* What Java takes for 64 bytes before it is optimised. */
#define JAVA_NANOS_PER_BLOCK 5000

typedef struct {
    int32_t block_bytes, state_words;
    Ref (*state)(Ref digest);
    void (*compress)(void *state, const uint8_t *blocks, size_t size_bytes);
} Algorithm;

/* Each context starts with the words of its state. With the rest zero, it has no bytes waiting. */
#define ALGORITHM(name, Context, update, block_bytes, Word, words, descriptor)         \
    static Ref name##_state(Ref digest)                                                \
    {                                                                                  \
        return MEMBER_REF(digest, "state", descriptor);                                \
    }                                                                                  \
    static void name##_compress(void *state, const uint8_t *blocks, size_t size_bytes) \
    {                                                                                  \
        Context context = {0};                                                         \
        memcpy(&context, state, (words) * sizeof(Word));                               \
        libcrypto.update(&context, blocks, size_bytes);                                \
        memcpy(state, &context, (words) * sizeof(Word));                               \
    }                                                                                  \
    static const Algorithm name = {block_bytes, words, name##_state, name##_compress};

ALGORITHM(md5, MD5_CTX, MD5_Update, 64, uint32_t, 4, "[I")
ALGORITHM(sha1, SHA_CTX, SHA1_Update, 64, uint32_t, 5, "[I")
ALGORITHM(sha256, SHA256_CTX, SHA256_Update, 64, uint32_t, 8, "[I")
ALGORITHM(sha512, SHA512_CTX, SHA512_Update, 128, uint64_t, 8, "[J")

static ALWAYS_INLINE Value compress_block(Thread *t, Value *args, const Algorithm *algorithm)
{
    if (!libcrypto_open_if_worthwhile(t, JAVA_NANOS_PER_BLOCK))
        return DECLINED;
    Ref state = algorithm->state(args[0].ref);
    if (!array_has_length(state, algorithm->state_words) ||
        !array_has(args[1].ref, args[2].i, algorithm->block_bytes))
        return DECLINED;
    algorithm->compress(array_data(state), ELEMENTS(uint8_t, args[1].ref) + args[2].i,
                        (size_t)algorithm->block_bytes);
    return DONE;
}

ROUTINE(compress_md5)
{
    return compress_block(t, args, &md5);
}

ROUTINE(compress_sha1)
{
    return compress_block(t, args, &sha1);
}

ROUTINE(compress_sha256)
{
    return compress_block(t, args, &sha256);
}

ROUTINE(compress_sha512)
{
    return compress_block(t, args, &sha512);
}

static const Algorithm *algorithm_of(Ref digest)
{
    const Class *class = object_class(digest);
    return class->super->name == SYMBOL(PROVIDER "SHA2")   ? &sha256
           : class->super->name == SYMBOL(PROVIDER "SHA5") ? &sha512
           : class->name == SYMBOL(PROVIDER "SHA")         ? &sha1
           : class->name == SYMBOL(PROVIDER "MD5")         ? &md5
                                                           : NULL;
}

/* Takes the blocks that start from the third argument up to the fourth, and returns where they end. */
ROUTINE(compress_blocks)
{
    HANDLE_SCOPE(t);
    const Algorithm *algorithm = algorithm_of(args[0].ref);
    int32_t at = args[2].i;
    int64_t span = (int64_t)args[3].i - at;
    /* Shorter input is counted block by block, as the Java loop takes it. */
    if (!algorithm || span < 0 || !(span >= SLICE_BYTES ? libcrypto_open(t) : libcrypto_is_open()))
        return DECLINED;
    int64_t count = (span & -algorithm->block_bytes) + algorithm->block_bytes;
    Handle bytes = &args[1].ref, state = handle_new(t, algorithm->state(args[0].ref));
    if (!array_has_length(*state, algorithm->state_words) || !array_has(*bytes, at, count))
        return DECLINED;
    for (int32_t end = at + (int32_t)count, slice; at < end; at += slice) {
        slice = smaller(end - at, SLICE_BYTES);
        algorithm->compress(array_data(*state), ELEMENTS(uint8_t, *bytes) + at, (size_t)slice);
        gc_poll(&t->mutator);
    }
    return int_result(at);
}

LEAF(is_equal, a, b)
{
    if (!a.ref || !array_has_length(b.ref, array_length(a.ref)) || array_length(a.ref) > SLICE_BYTES)
        return DECLINED;
    return int_result(secrets_are_equal(array_data(a.ref), array_data(b.ref), array_length(a.ref)));
}

#define COMPRESSES_WITH(function)                      \
    (const Intrinsic[])                                \
    {                                                  \
        {"implCompress", "([BI)V", RUNNING(function)}, \
        {                                              \
            0                                          \
        }                                              \
    }

static const Intrinsic digest_base[] = {{"implCompressMultiBlock", "([BII)I", RUNNING(compress_blocks)}, {0}};
static const Intrinsic message_digest[] = {{"isEqual", "([B[B)Z", READING(is_equal)}, {0}};

const IntrinsicClass digest_intrinsics[] = {
    {PROVIDER "MD5", COMPRESSES_WITH(compress_md5), PROVIDER "ByteArrayAccess"},
    {PROVIDER "SHA", COMPRESSES_WITH(compress_sha1), PROVIDER "ByteArrayAccess"},
    {PROVIDER "SHA2", COMPRESSES_WITH(compress_sha256), PROVIDER "ByteArrayAccess"},
    {PROVIDER "SHA5", COMPRESSES_WITH(compress_sha512), PROVIDER "ByteArrayAccess"},
    {PROVIDER "DigestBase", digest_base,
     PROVIDER "MD5 " PROVIDER "SHA " PROVIDER "SHA2 " PROVIDER "SHA5 " PROVIDER "ByteArrayAccess"},
    {"java/security/MessageDigest", message_digest},
    {0},
};
