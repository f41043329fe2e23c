#include "vm/jdk/intrinsics/steps.h"

#include "runtime/base/elements.h"

#define BLOCK_BYTES 512

typedef uint8_t Bytes __attribute__((vector_size(8), aligned(1)));
typedef uint16_t Chars __attribute__((vector_size(16), aligned(2)));
typedef uint64_t Words __attribute__((vector_size(16)));

int32_t skip_equal_blocks(const uint8_t *a, const uint8_t *b, int32_t count)
{
    /* Inputs that differ mostly do so at once. */
    if (load_word(a) != load_word(b))
        return 0;
    int32_t at = 0;
    while (at < count - 1) {
        int32_t block = smaller(count - 1 - at, BLOCK_BYTES);
        if (memcmp(a + at, b + at, (size_t)block) != 0)
            break;
        at += block;
    }
    return at;
}

int32_t step_copy_bytes(void *to, const void *from, int32_t count)
{
    memmove(to, from, (size_t)count);
    return count;
}

int32_t step_copy_chars(void *to, const void *from, int32_t count)
{
    elements_move_even(to, from, (size_t)count * sizeof(uint16_t));
    return count;
}

int32_t step_fill_ref(void *slots, const void *value, int32_t count)
{
    Mutator *mutator = &thread_current()->mutator;
    Ref ref = *(const Ref *)value;
    /* Most fills clear a table that is mostly empty, and an untouched card needs no scanning. */
    for (RefSlot *slot = slots, *end = slot + count; slot < end; slot++)
        if (ref || gc_load_unhealed(slot))
            gc_store(mutator, slot, ref);
    return count;
}

static void inflate_eight(uint16_t *chars, const uint8_t *bytes)
{
    *(Chars *)chars = __builtin_convertvector(*(const Bytes *)bytes, Chars);
}

int32_t step_inflate(void *to, const void *from, int32_t count)
{
    uint16_t *chars = to;
    const uint8_t *bytes = from;
    if (count < 8) {
        for (int32_t i = 0; i < count; i++)
            chars[i] = bytes[i];
        return count;
    }
    for (int32_t i = 0; i < count - 8; i += 8)
        inflate_eight(chars + i, bytes + i);
    inflate_eight(chars + count - 8, bytes + count - 8);
    return count;
}

static ALWAYS_INLINE bool compress_eight(uint8_t *bytes, const uint16_t *chars, uint16_t largest)
{
    Chars eight = *(const Chars *)chars;
    Words excess = (Words)(eight & (uint16_t)~largest);
    if (excess[0] | excess[1])
        return false;
    *(Bytes *)bytes = __builtin_convertvector(eight, Bytes);
    return true;
}

static ALWAYS_INLINE int32_t compress(uint8_t *bytes, const uint16_t *chars, int32_t count, uint16_t largest)
{
    int32_t i = 0;
    while (count - i > 8 && compress_eight(bytes + i, chars + i, largest))
        i += 8;
    if (count >= 8 && count - i <= 8 && compress_eight(bytes + count - 8, chars + count - 8, largest))
        return count;
    for (; i < count && chars[i] <= largest; i++)
        bytes[i] = (uint8_t)chars[i];
    return i;
}

int32_t step_compress(void *to, const void *from, int32_t count)
{
    return compress(to, from, count, 0xff);
}

int32_t step_compress_ascii(void *to, const void *from, int32_t count)
{
    return compress(to, from, count, 0x7f);
}

#define ITSELF(element) ((uint32_t)(element))
#define FOLDED(element) ((uint32_t)((element) ^ (element) >> 32))

/* Four at a time, so that only one multiplication in four waits for the one before. */
#define HASH_STEP(name, Type, HASH)                                                                          \
    int32_t name(void *hash, const void *elements, int32_t count)                                            \
    {                                                                                                        \
        const Type *at = elements, *end = at + count;                                                        \
        uint32_t sum = *(uint32_t *)hash;                                                                    \
        for (; end - at >= 4; at += 4)                                                                       \
            sum = sum * (31 * 31 * 31 * 31) +                                                                \
                  (HASH(at[0]) * (31 * 31 * 31) + HASH(at[1]) * (31 * 31) + HASH(at[2]) * 31 + HASH(at[3])); \
        for (; at < end; at++)                                                                               \
            sum = sum * 31 + HASH(*at);                                                                      \
        *(uint32_t *)hash = sum;                                                                             \
        return count;                                                                                        \
    }

HASH_STEP(step_hash_u8, uint8_t, ITSELF)
HASH_STEP(step_hash_i8, int8_t, ITSELF)
HASH_STEP(step_hash_u16, uint16_t, ITSELF)
HASH_STEP(step_hash_i16, int16_t, ITSELF)
HASH_STEP(step_hash_i32, int32_t, ITSELF)
HASH_STEP(step_hash_i64, uint64_t, FOLDED)
