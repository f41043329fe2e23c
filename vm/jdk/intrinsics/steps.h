/* Loops over the elements of arrays that several leaves use. Those named `step_` are Steps.
 *
 * Short inputs matter most, so a loop takes whole words and ends with one that overlaps what came before.
 * For fewer than eight bytes that word reaches back towards the array's header, which is safe to read. */
#pragma once

#include <assert.h>
#include <string.h>

#include "vm/jdk/intrinsics/leaf.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte of a word is its lowest");

#define EVERY_BYTE(byte) (0x0101010101010101U * (byte))
/* From this many bytes on, the C library's vector loops repay the call. */
#define LIBRARY_BYTES 64

static ALWAYS_INLINE uint64_t load_word(const void *address)
{
    uint64_t word;
    memcpy(&word, address, sizeof word);
    return word;
}

/* The 1 to 8 bytes that end at `end`, as the low bytes of a word. */
static ALWAYS_INLINE uint64_t load_tail(const uint8_t *end, int32_t count)
{
    return load_word(end - 8) >> (64 - 8 * count);
}

static ALWAYS_INLINE int32_t first_set_byte(uint64_t word)
{
    return __builtin_ctzll(word) / 8;
}

/* A number of leading bytes, less than `count`, that are known to be equal. */
int32_t skip_equal_blocks(const uint8_t *a, const uint8_t *b, int32_t count);

static ALWAYS_INLINE int32_t equal_bytes(const uint8_t *a, const uint8_t *b, int32_t count)
{
    if (count == 0)
        return 0;
    int32_t at = unlikely(count > LIBRARY_BYTES) ? skip_equal_blocks(a, b, count) : 0;
    for (; count - at > 8; at += 8) {
        uint64_t difference = load_word(a + at) ^ load_word(b + at);
        if (difference)
            return at + first_set_byte(difference);
    }
    uint64_t difference = load_tail(a + count, count - at) ^ load_tail(b + count, count - at);
    return difference ? at + first_set_byte(difference) : count;
}

static inline int32_t step_equal_bytes(void *a, const void *b, int32_t count)
{
    return equal_bytes(a, b, count);
}

/* How many leading elements of 1 << `shift` bytes are equal, or INTERRUPTED. */
static ALWAYS_INLINE int32_t scan_equal(const uint8_t *a, const uint8_t *b, int32_t count, unsigned shift)
{
    if (unlikely(count > SLICE_ELEMENTS >> shift))
        return count > INT32_MAX >> shift
                   ? INTERRUPTED
                   : leaf_scan_slow(step_equal_bytes, STREAM(a), STREAM(b), count << shift) >> shift;
    return equal_bytes(a, b, count << shift) >> shift;
}

/* Stops at the first byte that is not ASCII. */
static inline int32_t step_ascii(void *text, __attribute__((unused)) const void *nothing, int32_t count)
{
    const uint8_t *bytes = text;
    if (count == 0)
        return 0;
    int32_t at = 0;
    for (; count - at > 32; at += 32)
        if ((load_word(bytes + at) | load_word(bytes + at + 8) | load_word(bytes + at + 16) |
             load_word(bytes + at + 24)) &
            EVERY_BYTE(0x80))
            break;
    while (count - at > 8 && !(load_word(bytes + at) & EVERY_BYTE(0x80)))
        at += 8;
    int32_t last = smaller(count - at, 8);
    uint64_t signs = load_tail(bytes + at + last, last) & EVERY_BYTE(0x80);
    return signs ? at + first_set_byte(signs) : count;
}

int32_t step_copy_bytes(void *to, const void *from, int32_t count);
int32_t step_copy_chars(void *to, const void *from, int32_t count);
/* Stores the Ref at `value`, whose type the caller has checked. */
int32_t step_fill_ref(void *slots, const void *value, int32_t count);
/* From bytes to chars. */
int32_t step_inflate(void *to, const void *from, int32_t count);
/* From chars to bytes, as far as the first that does not fit. */
int32_t step_compress(void *to, const void *from, int32_t count);
int32_t step_compress_ascii(void *to, const void *from, int32_t count);

/* Continue the hash `31 * hash + element` in a uint32_t. */
int32_t step_hash_u8(void *hash, const void *elements, int32_t count);
int32_t step_hash_i8(void *hash, const void *elements, int32_t count);
int32_t step_hash_u16(void *hash, const void *elements, int32_t count);
int32_t step_hash_i16(void *hash, const void *elements, int32_t count);
int32_t step_hash_i32(void *hash, const void *elements, int32_t count);
int32_t step_hash_i64(void *hash, const void *elements, int32_t count);
