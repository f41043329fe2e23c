/* The loop of Poly1305 (RFC 8439): sum = (sum + block) * r, modulo 2^130 - 5. It serves the messages that
 * chacha20.c cannot give to libcrypto whole, since the library can neither start from a sum nor give all of
 * one back. Nothing here branches on the key or the data, or indexes by them. */
#include "vm/jdk/intrinsics/crypto/elements.h"
#include "vm/jdk/intrinsics/crypto/transfer.h"
#include "vm/jdk/intrinsics/steps.h"

#define BLOCK_BYTES 16
#define LIMB_COUNT 5
#define LIMB_BITS 26
#define LIMB_MASK ((1 << LIMB_BITS) - 1)

typedef unsigned __int128 Wide;

typedef struct {
    uint64_t low, middle, high; /* `high` has only a few bits. */
} Number;

/* The JDK's limbs are signed, so each gets its part of `multiple` times the modulus. */
static Number from_limbs(const int64_t *limbs, int64_t multiple)
{
    Wide parts[LIMB_COUNT];
    for (int i = 0; i < LIMB_COUNT; i++)
        parts[i] = (uint64_t)limbs[i] + (uint64_t)(multiple * (i ? LIMB_MASK : LIMB_MASK - 4));
    Wide low = parts[0] + (parts[1] << LIMB_BITS) + (parts[2] << 2 * LIMB_BITS);
    Wide high = (low >> 64) + (parts[3] << (3 * LIMB_BITS - 64)) + (parts[4] << (4 * LIMB_BITS - 64));
    return (Number){(uint64_t)low, (uint64_t)high, (uint64_t)(high >> 64)};
}

static void to_limbs(int64_t *limbs, Number number)
{
    Wide bits = (Wide)number.middle << 64 | number.low;
    for (int i = 0; i < LIMB_COUNT - 1; i++, bits >>= LIMB_BITS)
        limbs[i] = (int64_t)bits & LIMB_MASK;
    limbs[LIMB_COUNT - 1] = (int64_t)((uint64_t)bits | number.high << (128 - 4 * LIMB_BITS));
}

/* The key is clamped: both words of r are below 2^60, and the upper is a multiple of 4. So its product with
 * 2^128 is `folded`, as 2^130 is 5. */
static Number absorb(Number sum, Number r, const uint8_t *bytes, int32_t count)
{
    uint64_t folded = r.middle + r.middle / 4;
    for (const uint8_t *end = bytes + count; bytes < end; bytes += BLOCK_BYTES) {
        Wide block = (Wide)load_word(bytes + 8) << 64 | load_word(bytes), total;
        uint64_t top = sum.high + 1 + __builtin_add_overflow((Wide)sum.middle << 64 | sum.low, block, &total);
        uint64_t a = (uint64_t)total, b = (uint64_t)(total >> 64);
        Wide low = (Wide)a * r.low + (Wide)b * folded;
        Wide middle = (Wide)a * r.middle + (Wide)b * r.low + (Wide)(top * folded) + (uint64_t)(low >> 64);
        top = top * r.low + (uint64_t)(middle >> 64);
        sum.high =
            (top & 3) + __builtin_add_overflow(middle << 64 | (uint64_t)low, (Wide)(top / 4 * 5), &total);
        sum.low = (uint64_t)total;
        sum.middle = (uint64_t)(total >> 64);
    }
    return sum;
}

/* `block` holds the `blockOffset` bytes that wait for the rest of their block. */
ROUTINE(update)
{
    HANDLE_SCOPE(t);
    Ref self = args[0].ref;
    Handle bytes = &args[1].ref, block = handle_new(t, MEMBER_REF(self, "block", "[B"));
    Handle limbs = handle_new(t, element_limbs(MEMBER_REF(self, "a", MUTABLE_ELEMENT)));
    Ref key_limbs = element_limbs(MEMBER_REF(self, "r", ANY_ELEMENT));
    int32_t at = args[2].i, count = args[3].i;
    int32_t *waiting_field = MEMBER_INT(self, "blockOffset"), waiting = waiting_field ? *waiting_field : -1;
    if (!libcrypto_is_open() || !array_has(*bytes, at, count) || !array_has_length(*block, BLOCK_BYTES) ||
        !array_has_length(*limbs, LIMB_COUNT) || !array_has_length(key_limbs, LIMB_COUNT) || waiting < 0 ||
        waiting >= BLOCK_BYTES)
        return DECLINED;
    *waiting_field = (waiting + count % BLOCK_BYTES) % BLOCK_BYTES;
    int32_t end = at + count, taken = smaller(count, BLOCK_BYTES - waiting);
    memmove(ELEMENTS(uint8_t, *block) + waiting, ELEMENTS(uint8_t, *bytes) + at, (size_t)taken);
    if (waiting + taken < BLOCK_BYTES)
        return DONE;
    Number r = from_limbs(array_data(key_limbs), 0);
    Number sum = absorb(from_limbs(array_data(*limbs), 1), r, array_data(*block), BLOCK_BYTES);
    for (at += taken; end - at >= BLOCK_BYTES; at += taken) {
        gc_poll(&t->mutator);
        taken = smaller((end - at) / BLOCK_BYTES * BLOCK_BYTES, SLICE_BYTES);
        sum = absorb(sum, r, ELEMENTS(uint8_t, *bytes) + at, taken);
    }
    memmove(array_data(*block), ELEMENTS(uint8_t, *bytes) + at, (size_t)(end - at));
    to_limbs(array_data(*limbs), sum);
    return DONE;
}

static const Intrinsic poly1305[] = {{"engineUpdate", "([BII)V", RUNNING(update)}, {0}};

const IntrinsicClass poly1305_intrinsics[] = {
    {SUN_JCE "Poly1305", poly1305, ELEMENT_HELPERS " " POLYNOMIAL "1305"},
    {0},
};
