#include "vm/jdk/intrinsics/crypto_instructions.h"

#ifdef __x86_64__

#include <sys/platform/x86.h>
#include <tmmintrin.h>
#include <wmmintrin.h>

#define CRYPTOGRAPHIC __attribute__((target("aes,pclmul,ssse3")))

/* The C library has asked the CPU already. Asking again is slow in a virtual machine. */
static bool has_instructions(void)
{
    return CPU_FEATURE_ACTIVE(AES) && CPU_FEATURE_ACTIVE(PCLMULQDQ);
}

static __m128i load(const void *address)
{
    return _mm_loadu_si128(address);
}

CRYPTOGRAPHIC static __m128i fold(__m128i block, __m128i factors, __m128i into)
{
    return _mm_clmulepi64_si128(block, factors, 0x00) ^ _mm_clmulepi64_si128(block, factors, 0x11) ^ into;
}

CRYPTOGRAPHIC bool platform_crc_fold(const CrcFactors *factors, uint32_t crc, const uint8_t *bytes,
                                     size_t size_bytes, uint8_t folded[16])
{
    if (!has_instructions())
        return false;
    __m128i near = load(factors->near), far = load(factors->far);
    __m128i a = load(bytes) ^ _mm_cvtsi32_si128((int)crc), b = load(bytes + 16), c = load(bytes + 32),
            d = load(bytes + 48);
    for (size_t at = CRC_FOLD_BYTES; at < size_bytes; at += CRC_FOLD_BYTES) {
        a = fold(a, far, load(bytes + at));
        b = fold(b, far, load(bytes + at + 16));
        c = fold(c, far, load(bytes + at + 32));
        d = fold(d, far, load(bytes + at + 48));
    }
    _mm_storeu_si128((__m128i *)folded, fold(fold(fold(a, near, b), near, c), near, d));
    return true;
}

CRYPTOGRAPHIC static __m128i round_key(const uint32_t *keys, int round)
{
    return _mm_shuffle_epi8(load(keys + 4 * round),
                            _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

CRYPTOGRAPHIC bool platform_aes_encrypt(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out)
{
    if (!has_instructions())
        return false;
    __m128i block = load(in) ^ round_key(keys, 0);
    for (int round = 1; round < rounds; round++)
        block = _mm_aesenc_si128(block, round_key(keys, round));
    _mm_storeu_si128((__m128i *)out, _mm_aesenclast_si128(block, round_key(keys, rounds)));
    return true;
}

CRYPTOGRAPHIC bool platform_aes_decrypt(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out)
{
    if (!has_instructions())
        return false;
    __m128i block = load(in) ^ round_key(keys, 1);
    for (int round = 2; round <= rounds; round++)
        block = _mm_aesdec_si128(block, round_key(keys, round));
    _mm_storeu_si128((__m128i *)out, _mm_aesdeclast_si128(block, round_key(keys, 0)));
    return true;
}

typedef unsigned __int128 Wide;

CRYPTOGRAPHIC static Wide carryless_product(uint64_t a, uint64_t b)
{
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)a), _mm_cvtsi64_si128((int64_t)b), 0);
    return (Wide)(uint64_t)product[1] << 64 | (uint64_t)product[0];
}

/* Modulo x^128 + x^7 + x^2 + x + 1, with the lowest power in the highest bit. */
CRYPTOGRAPHIC static Wide field_product(Wide a, const uint64_t b[2])
{
    Wide middle = carryless_product((uint64_t)(a >> 64), b[1]) ^ carryless_product((uint64_t)a, b[0]);
    Wide high = carryless_product((uint64_t)(a >> 64), b[0]) ^ middle >> 64;
    Wide low = carryless_product((uint64_t)a, b[1]) ^ middle << 64;
    /* The product has 255 bits, and belongs at the top of the 256. */
    high = high << 1 | low >> 127;
    low <<= 1;
    /* What the shifts below push out must itself be reduced. */
    low ^= low << 127 ^ low << 126 ^ low << 121;
    return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
}

CRYPTOGRAPHIC bool platform_ghash(uint64_t state[2], const uint64_t key[2], const uint8_t *blocks,
                                  size_t count)
{
    if (!has_instructions())
        return false;
    Wide sum = (Wide)state[0] << 64 | state[1];
    for (size_t i = 0; i < count; i++) {
        __m128i block = load(blocks + i * CIPHER_BLOCK_BYTES);
        sum ^= (Wide)__builtin_bswap64((uint64_t)block[0]) << 64 | __builtin_bswap64((uint64_t)block[1]);
        sum = field_product(sum, key);
    }
    state[0] = (uint64_t)(sum >> 64);
    state[1] = (uint64_t)sum;
    return true;
}

#else

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool platform_crc_fold(const CrcFactors *factors, uint32_t crc, const uint8_t *bytes, size_t size_bytes,
                       uint8_t folded[16])
{
    return false;
}

bool platform_aes_encrypt(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out)
{
    return false;
}

bool platform_aes_decrypt(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out)
{
    return false;
}

bool platform_ghash(uint64_t state[2], const uint64_t key[2], const uint8_t *blocks, size_t count)
{
    return false;
}

#endif
