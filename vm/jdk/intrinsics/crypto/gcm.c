/* AES-GCM for a message that is encrypted in one call, as each record of TLS is. That saves the JDK's many
 * small steps around the data. Other messages take aes.c and ghash.c. So does decryption, where the JDK may
 * check the tag before it writes anything. */
#include <string.h>

#include "vm/jdk/intrinsics/crypto/aes.h"

#define GCM SUN_JCE "GaloisCounterMode"
#define NONCE_BYTES 12
#define BYTE_STREAM "Ljava/io/ByteArrayOutputStream;"
#define AEAD_STREAM "L" SUN_JCE "AEADBufferedStream;" /* Its subclass, from JDK 25 on. */

/* The field that is true once the key and nonce have been used, or null. */
static uint8_t *spent_field(Ref engine)
{
    return MEMBER_ADDRESS(MEMBER_REF(engine, "this$0", "L" GCM ";"), "reInit", "Z");
}

/* Whether the engine has taken nothing but associated data. Every update begins by hashing that. */
static bool is_fresh(Ref engine)
{
    const uint8_t *spent = spent_field(engine), *begun = MEMBER_ADDRESS(engine, "aadProcessed", "Z");
    return spent && !*spent && begun && !*begun;
}

/* Null unless the first counter is a nonce followed by 1, which it always is for a nonce of the usual length.
 */
static EVP_CIPHER_CTX *begin(Ref mode, Ref engine)
{
    Ref counter = MEMBER_REF(engine, "preCounterBlock", "[B");
    if (!array_has_length(counter, AES_BLOCK_BYTES) ||
        memcmp(ELEMENTS(uint8_t, counter) + NONCE_BYTES, "\0\0\0\1", 4) != 0)
        return NULL;
    return aes_begin(MEMBER_REF(mode, "blockCipher", "L" SUN_JCE "SymmetricCipher;"), CIPHER_AES_GCM, true,
                     array_data(counter));
}

/* False if it cannot be found, or is too long. */
static bool find_associated_data(Ref engine, const uint8_t **bytes, int32_t *count)
{
    RefSlot *field =
        MEMBER_ADDRESS(engine, "aadBuffer", BYTE_STREAM) ?: MEMBER_ADDRESS(engine, "aadBuffer", AEAD_STREAM);
    Ref stream = member_load(field), array = MEMBER_REF(stream, "buf", "[B");
    const int32_t *count_field = MEMBER_INT(stream, "count");
    *count = count_field ? *count_field : 0;
    *bytes = array ? array_data(array) : NULL;
    return stream ? count_field && *count <= SLICE_BYTES && array_has(array, 0, *count) : field != NULL;
}

/* Returns how many bytes it wrote, the tag included, or 0 if it did nothing. May collect. */
static int32_t seal(Thread *t, Handle engine, Transfer transfer, int32_t room)
{
    Ref mode = MEMBER_REF(*engine, "this$0", "L" GCM ";");
    int32_t *tag_field = MEMBER_INT(mode, "tagLenBytes"), tag_bytes = tag_field ? *tag_field : 0;
    int64_t total = (int64_t)transfer.count + tag_bytes;
    if (!is_fresh(*engine) || tag_bytes < 1 || tag_bytes > TAG_BYTES || total > room ||
        !transfer_is_valid(&transfer) || !array_has(*transfer.out, transfer.out_at, total))
        return 0;
    const uint8_t *associated;
    int32_t associated_bytes;
    EVP_CIPHER_CTX *cipher =
        find_associated_data(*engine, &associated, &associated_bytes) ? begin(mode, *engine) : NULL;
    if (!cipher)
        return 0;
    *spent_field(*engine) = true;
    transfer_seal(t, &transfer, cipher, associated, associated_bytes, tag_bytes);
    return (int32_t)total;
}

ROUTINE(seal_array)
{
    Transfer transfer;
    int32_t written = transfer_from_arguments(&transfer, args + 1) && ciphers_open(t)
                          ? seal(t, &args[0].ref, transfer, INT32_MAX)
                          : 0;
    return written ? int_result(written) : DECLINED;
}

#define BUFFER_INT(buffer, class_name, name) \
    OBJECT_FIELD(int32_t, buffer, KNOWN_OFFSET("java/nio/" class_name, name))
#define POSITION(buffer) BUFFER_INT(buffer, "Buffer", "position")

typedef struct {
    Handle array;
    int32_t position, at, remaining; /* `at` is the position in the array. */
} BufferRange;

/* Its array is null unless the buffer is a writable one in the heap. */
static BufferRange range_of(Thread *t, Ref buffer)
{
    if (!EXACTLY("java/nio/HeapByteBuffer", buffer))
        return (BufferRange){handle_new(t, REF_NULL)};
    int32_t position = POSITION(buffer);
    return (BufferRange){handle_new(t, object_get_ref(buffer, KNOWN_OFFSET("java/nio/ByteBuffer", "hb"))),
                         position, BUFFER_INT(buffer, "ByteBuffer", "offset") + position,
                         BUFFER_INT(buffer, "Buffer", "limit") - position};
}

ROUTINE(seal_buffer)
{
    if (!ciphers_open(t))
        return DECLINED;
    HANDLE_SCOPE(t);
    BufferRange in = range_of(t, args[1].ref), out = range_of(t, args[2].ref);
    int32_t written =
        seal(t, &args[0].ref, (Transfer){in.array, out.array, in.at, out.at, in.remaining}, out.remaining);
    if (!written)
        return DECLINED;
    POSITION(args[1].ref) = in.position + in.remaining;
    POSITION(args[2].ref) = out.position + written;
    return int_result(written);
}

static const Intrinsic encrypting[] = {
    {"doFinal", "([BII[BI)I", RUNNING(seal_array)},
    {"doFinal", "(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;)I", RUNNING(seal_buffer)},
    {0},
};

const IntrinsicClass gcm_intrinsics[] = {
    {GCM "$GCMEncrypt", encrypting,
     GCM " " GCM "$GCMEngine " GCM "$GCTRGHASH " GCM "$EncryptOp " SUN_JCE "GCTR " SUN_JCE "GHASH " SUN_JCE
         "CounterMode " SUN_JCE "AESCrypt java/nio/Buffer java/nio/ByteBuffer java/nio/HeapByteBuffer"},
    {0},
};
