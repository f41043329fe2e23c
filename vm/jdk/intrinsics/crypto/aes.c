/* AES: single blocks, and the modes ECB, CBC and CTR. The JDK builds its other modes from these. */
#include "vm/jdk/intrinsics/crypto/aes.h"

#include <endian.h>

#define EMBEDDED_CIPHER(mode) MEMBER_REF(mode, "embeddedCipher", "L" SUN_JCE "SymmetricCipher;")

EVP_CIPHER_CTX *aes_begin(Ref block_cipher, CipherKind kind, bool encrypting, const uint8_t *iv)
{
    Ref aes = EXACTLY(SUN_JCE "AESCrypt", block_cipher);
    Ref key = MEMBER_REF(aes, "lastKey", "[B"), schedules = MEMBER_REF(aes, "sessionK", "[[I");
    bool inverts_blocks = !encrypting && kind != CIPHER_AES_GCM;
    if (!key || !array_has_length(schedules, 2) ||
        MEMBER_REF(aes, "K", "[I") != array_get_ref(schedules, inverts_blocks))
        return NULL;
    return cipher_begin(kind, encrypting, array_data(key), array_length(key), iv);
}

static Value crypt_block(Thread *t, Value *args, bool encrypting)
{
    Transfer transfer = {.in = &args[1].ref,
                         .in_at = args[2].i,
                         .out = &args[3].ref,
                         .out_at = args[4].i,
                         .count = AES_BLOCK_BYTES};
    EVP_CIPHER_CTX *cipher = ciphers_open(t) && transfer_is_valid(&transfer)
                                 ? aes_begin(args[0].ref, CIPHER_AES_ECB, encrypting, NULL)
                                 : NULL;
    if (!cipher)
        return DECLINED;
    transfer_run(t, &transfer, cipher, AES_BLOCK_BYTES);
    return DONE;
}

ROUTINE(encrypt_block)
{
    return crypt_block(t, args, true);
}

ROUTINE(decrypt_block)
{
    return crypt_block(t, args, false);
}

/* For a method of a mode. Returns its block cipher, or null if the method must decline. May collect. */
static Ref begin_mode(Thread *t, Value *args, Transfer *transfer)
{
    Ref aes = EXACTLY(SUN_JCE "AESCrypt", EMBEDDED_CIPHER(args[0].ref));
    return aes && transfer_from_arguments(transfer, args + 1) && ciphers_open(t)
               ? EMBEDDED_CIPHER(args[0].ref)
               : REF_NULL;
}

static Value crypt_ecb(Thread *t, Value *args, bool encrypting)
{
    Transfer transfer = {0};
    EVP_CIPHER_CTX *cipher = aes_begin(begin_mode(t, args, &transfer), CIPHER_AES_ECB, encrypting, NULL);
    if (!cipher || transfer.count % AES_BLOCK_BYTES)
        return DECLINED;
    transfer_run(t, &transfer, cipher, transfer.count);
    return int_result(args[3].i);
}

ROUTINE(encrypt_ecb)
{
    return crypt_ecb(t, args, true);
}

ROUTINE(decrypt_ecb)
{
    return crypt_ecb(t, args, false);
}

static Value crypt_cbc(Thread *t, Value *args, bool encrypting)
{
    HANDLE_SCOPE(t);
    Transfer transfer = {0};
    Ref aes = begin_mode(t, args, &transfer);
    Handle chain = handle_new(t, MEMBER_REF(args[0].ref, "r", "[B"));
    /* The JDK decrypts a block before it saves it, so its callers never decrypt in place. */
    if (!aes || !array_has_length(*chain, AES_BLOCK_BYTES) || transfer.count == 0 ||
        transfer.count % AES_BLOCK_BYTES || (!encrypting && transfer_overlaps(&transfer)))
        return DECLINED;
    EVP_CIPHER_CTX *cipher = aes_begin(aes, CIPHER_AES_CBC, encrypting, array_data(*chain));
    if (!cipher)
        return DECLINED;
    transfer_run(t, &transfer, cipher, transfer.count);
    const uint8_t *secret_end = encrypting ? transfer_output(&transfer) : transfer_input(&transfer);
    memmove(array_data(*chain), secret_end - AES_BLOCK_BYTES, AES_BLOCK_BYTES);
    return int_result(args[3].i);
}

ROUTINE(encrypt_cbc)
{
    return crypt_cbc(t, args, true);
}

ROUTINE(decrypt_cbc)
{
    return crypt_cbc(t, args, false);
}

static void advance_counter(uint8_t *counter, uint64_t blocks)
{
    uint64_t halves[2];
    memcpy(halves, counter, sizeof halves);
    uint64_t low = be64toh(halves[1]) + blocks;
    halves[0] = htobe64(be64toh(halves[0]) + (low < blocks));
    halves[1] = htobe64(low);
    memcpy(counter, halves, sizeof halves);
}

/* `used` bytes of `encryptedCounter` are spent, and `counter` is that of the block after it. */
ROUTINE(crypt_ctr)
{
    HANDLE_SCOPE(t);
    Transfer transfer = {0};
    Ref aes = begin_mode(t, args, &transfer), counter = MEMBER_REF(args[0].ref, "counter", "[B");
    Handle key_stream = handle_new(t, MEMBER_REF(args[0].ref, "encryptedCounter", "[B"));
    int32_t *used_field = MEMBER_INT(args[0].ref, "used"), used = used_field ? *used_field : -1;
    if (!array_has_length(counter, AES_BLOCK_BYTES) || !array_has_length(*key_stream, AES_BLOCK_BYTES) ||
        used < 0 || used > AES_BLOCK_BYTES)
        return DECLINED;
    EVP_CIPHER_CTX *cipher = aes_begin(aes, CIPHER_AES_CTR, true, array_data(counter));
    if (!cipher)
        return DECLINED;
    int32_t spare = smaller(AES_BLOCK_BYTES - used, transfer.count);
    transfer_xor(&transfer, ELEMENTS(uint8_t, *key_stream) + used, spare);
    *used_field = transfer.count ? (transfer.count - 1) % AES_BLOCK_BYTES + 1 : used + spare;
    advance_counter(array_data(counter), ((uint64_t)transfer.count + AES_BLOCK_BYTES - 1) / AES_BLOCK_BYTES);
    transfer_finish_stream(t, &transfer, cipher, key_stream, AES_BLOCK_BYTES);
    return int_result(args[3].i);
}

#define RANGES "([BII[BI)I"
#define MODE_HELPERS SUN_JCE "AESCrypt sun/security/util/ArrayUtil"

static const Intrinsic blocks[] = {
    {"encryptBlock", "([BI[BI)V", RUNNING(encrypt_block)},
    {"decryptBlock", "([BI[BI)V", RUNNING(decrypt_block)},
    {0},
};

static const Intrinsic ecb[] = {
    {"encrypt", RANGES, RUNNING(encrypt_ecb)},
    {"decrypt", RANGES, RUNNING(decrypt_ecb)},
    {0},
};

static const Intrinsic cbc[] = {
    {"encrypt", RANGES, RUNNING(encrypt_cbc)},
    {"decrypt", RANGES, RUNNING(decrypt_cbc)},
    {0},
};

static const Intrinsic ctr[] = {{"crypt", RANGES, RUNNING(crypt_ctr)}, {0}};

const IntrinsicClass aes_intrinsics[] = {
    {SUN_JCE "AESCrypt", blocks},
    {SUN_JCE "ElectronicCodeBook", ecb, MODE_HELPERS},
    {SUN_JCE "CipherBlockChaining", cbc, MODE_HELPERS},
    {SUN_JCE "CounterMode", ctr, MODE_HELPERS},
    {0},
};
