/* The compression functions of MD5 (RFC 1321), SHA-1 and SHA-2 (FIPS 180-4). Each call takes one block, so
 * the loop around it polls. The rounds are unrolled, which turns the shuffling of variables into renaming. */
#include "runtime/objects/known.h"
#include "vm/jdk/intrinsics/steps.h"

#define PROVIDER "sun/security/provider/"
#define UNROLLED _Pragma("GCC unroll 80")
#define ROTATE_RIGHT(word, bits) ((word) >> (bits) | (word) << (8 * sizeof(word) - (bits)))
#define ROTATE_LEFT(word, bits) ROTATE_RIGHT(word, 8 * sizeof(word) - (bits))
#define CHOOSE(selector, a, b) ((b) ^ ((selector) & ((a) ^ (b))))
#define MAJORITY(a, b, c) (((a) & (b)) | ((c) & ((a) | (b))))

#define STATE(class_name, digest) object_get_ref(digest, KNOWN_OFFSET(PROVIDER class_name, "state"))
#define ROUND_CONSTANTS(class_name) STATIC_REF(PROVIDER class_name, "ROUND_CONSTS")

static void md5_compress(uint32_t *state, const uint8_t *block)
{
    static const uint32_t sines[64] = {
        0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
        0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
        0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
        0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
        0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
        0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
        0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
        0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[4] = {0, 1, 5, 0}, word_stride[4] = {1, 5, 3, 7};
    uint32_t words[16];
    memcpy(words, block, sizeof words);
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    UNROLLED
    for (int i = 0; i < 64; i++) {
        int pass = i / 16;
        uint32_t mixed = pass == 0   ? CHOOSE(b, c, d)
                         : pass == 1 ? CHOOSE(d, b, c)
                         : pass == 2 ? b ^ c ^ d
                                     : c ^ (b | ~d);
        uint32_t sum = a + sines[i] + words[(first_word[pass] + word_stride[pass] * i) % 16] + mixed;
        a = d, d = c, c = b;
        b += ROTATE_LEFT(sum, rotations[pass][i % 4]);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

static void sha1_compress(uint32_t *state, const uint8_t *block)
{
    static const uint32_t constants[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    uint32_t words[16];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    UNROLLED
    for (int i = 0; i < 80; i++) {
        if (i < 16) {
            words[i] = read_u32(block + 4 * i);
        } else {
            uint32_t word = words[(i - 3) % 16] ^ words[(i - 8) % 16] ^ words[(i - 14) % 16] ^ words[i % 16];
            words[i % 16] = ROTATE_LEFT(word, 1);
        }
        uint32_t mixed = i / 20 == 0 ? CHOOSE(b, c, d) : i / 20 == 2 ? MAJORITY(b, c, d) : b ^ c ^ d;
        uint32_t sum = e + constants[i / 20] + words[i % 16] + mixed + ROTATE_LEFT(a, 5);
        e = d, d = c, c = ROTATE_LEFT(b, 30), b = a, a = sum;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

static uint64_t read_u64(const uint8_t *bytes)
{
    return __builtin_bswap64(load_word(bytes));
}

#define BIG_SIGMA(word, by) \
    (ROTATE_RIGHT(word, by[0]) ^ ROTATE_RIGHT(word, by[1]) ^ ROTATE_RIGHT(word, by[2]))
#define SMALL_SIGMA(word, by) (ROTATE_RIGHT(word, by[0]) ^ ROTATE_RIGHT(word, by[1]) ^ (word) >> by[2])

/* The last arguments are the distances of the standard's two big sigmas, then of its two small ones. */
#define SHA2_COMPRESS(name, Word, read, rounds, ...)                                                    \
    static void name(Word *state, const Word *constants, const uint8_t *block)                          \
    {                                                                                                   \
        static const uint8_t distances[4][3] = {__VA_ARGS__};                                           \
        Word words[16];                                                                                 \
        for (size_t i = 0; i < 16; i++)                                                                 \
            words[i] = read(block + i * sizeof(Word));                                                  \
        Word a = state[0], b = state[1], c = state[2], d = state[3];                                    \
        Word e = state[4], f = state[5], g = state[6], h = state[7];                                    \
        for (int round = 0; round < rounds; round += 16) {                                              \
            UNROLLED                                                                                    \
            for (int i = 0; i < 16; i++) {                                                              \
                if (round)                                                                              \
                    words[i] += SMALL_SIGMA(words[(i + 1) % 16], distances[2]) + words[(i + 9) % 16] +  \
                                SMALL_SIGMA(words[(i + 14) % 16], distances[3]);                        \
                Word sum =                                                                              \
                    h + constants[round + i] + words[i] + CHOOSE(e, f, g) + BIG_SIGMA(e, distances[1]); \
                Word next = sum + BIG_SIGMA(a, distances[0]) + MAJORITY(a, b, c);                       \
                h = g, g = f, f = e, e = d + sum, d = c, c = b, b = a, a = next;                        \
            }                                                                                           \
        }                                                                                               \
        state[0] += a, state[1] += b, state[2] += c, state[3] += d;                                     \
        state[4] += e, state[5] += f, state[6] += g, state[7] += h;                                     \
    }

SHA2_COMPRESS(sha256_compress, uint32_t, read_u32, 64, {2, 13, 22}, {6, 11, 25}, {7, 18, 3}, {17, 19, 10})
SHA2_COMPRESS(sha512_compress, uint64_t, read_u64, 80, {28, 34, 39}, {14, 18, 41}, {1, 8, 7}, {19, 61, 6})

LEAF(md5, digest, bytes, start)
{
    Ref state = STATE("MD5", digest.ref);
    if (!array_has(bytes.ref, start.i, 64) || !array_has(state, 0, 4))
        return DECLINED;
    md5_compress(array_data(state), ELEMENTS(uint8_t, bytes.ref) + start.i);
    return DONE;
}

LEAF(sha1, digest, bytes, start)
{
    Ref state = STATE("SHA", digest.ref);
    if (!array_has(bytes.ref, start.i, 64) || !array_has(state, 0, 5))
        return DECLINED;
    sha1_compress(array_data(state), ELEMENTS(uint8_t, bytes.ref) + start.i);
    return DONE;
}

LEAF(sha256, digest, bytes, start)
{
    Ref state = STATE("SHA2", digest.ref), constants = ROUND_CONSTANTS("SHA2");
    if (!array_has(bytes.ref, start.i, 64) || !array_has(state, 0, 8) || !array_has(constants, 0, 64))
        return DECLINED;
    sha256_compress(array_data(state), array_data(constants), ELEMENTS(uint8_t, bytes.ref) + start.i);
    return DONE;
}

LEAF(sha512, digest, bytes, start)
{
    Ref state = STATE("SHA5", digest.ref), constants = ROUND_CONSTANTS("SHA5");
    if (!array_has(bytes.ref, start.i, 128) || !array_has(state, 0, 8) || !array_has(constants, 0, 80))
        return DECLINED;
    sha512_compress(array_data(state), array_data(constants), ELEMENTS(uint8_t, bytes.ref) + start.i);
    return DONE;
}

#define COMPRESSES_WITH(function)                      \
    (const Intrinsic[])                                \
    {                                                  \
        {"implCompress", "([BI)V", WRITING(function)}, \
        {                                              \
            0                                          \
        }                                              \
    }

const IntrinsicClass digest_intrinsics[] = {
    {PROVIDER "MD5", COMPRESSES_WITH(md5), PROVIDER "ByteArrayAccess"},
    {PROVIDER "SHA", COMPRESSES_WITH(sha1), PROVIDER "ByteArrayAccess"},
    {PROVIDER "SHA2", COMPRESSES_WITH(sha256), PROVIDER "ByteArrayAccess"},
    {PROVIDER "SHA5", COMPRESSES_WITH(sha512), PROVIDER "ByteArrayAccess"},
    {0},
};
