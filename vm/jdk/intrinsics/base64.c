/* Whole groups of Base64: three bytes to four digits and back. Padding and errors stay with Java. */
#include "runtime/objects/known.h"
#include "vm/jdk/intrinsics/leaf.h"

#define ENCODER "java/util/Base64$Encoder"
#define DECODER "java/util/Base64$Decoder"

LEAF(encode_block, from, start, end, to, index, for_url)
{
    Ref table = for_url.i ? STATIC_REF(ENCODER, "toBase64URL") : STATIC_REF(ENCODER, "toBase64");
    int64_t groups = ((int64_t)end.i - start.i + 2) / 3;
    if (!array_has(from.ref, start.i, 3 * groups) || !array_has(to.ref, index.i, 4 * groups) ||
        !array_has(table, 0, 64) || from.ref == to.ref)
        return DECLINED;
    const uint16_t *digits = array_data(table);
    const uint8_t *in = ELEMENTS(uint8_t, from.ref) + start.i;
    uint8_t *out = ELEMENTS(uint8_t, to.ref) + index.i;
    for (int64_t done = 1; done <= groups; done++, in += 3, out += 4) {
        uint32_t bits = (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);
        out[0] = (uint8_t)digits[bits >> 18];
        out[1] = (uint8_t)digits[bits >> 12 & 63];
        out[2] = (uint8_t)digits[bits >> 6 & 63];
        out[3] = (uint8_t)digits[bits & 63];
        if (done % SLICE_ELEMENTS == 0 && leaf_must_yield())
            return DECLINED;
    }
    return DONE;
}

/* Returns how many bytes it wrote. The caller goes on from there, so it may stop after any group. */
LEAF(decode_block, from, start, end, to, index, for_url)
{
    Ref table = for_url.i ? STATIC_REF(DECODER, "fromBase64URL") : STATIC_REF(DECODER, "fromBase64");
    if (!array_has(from.ref, start.i, (int64_t)end.i - start.i) || !array_has(to.ref, index.i, 0) ||
        !array_has(table, 0, 256))
        return DECLINED;
    int32_t groups =
        smaller(smaller((end.i - start.i) / 4, (array_length(to.ref) - index.i) / 3), SLICE_ELEMENTS);
    const uint32_t *values = array_data(table);
    const uint8_t *in = ELEMENTS(uint8_t, from.ref) + start.i;
    uint8_t *out = ELEMENTS(uint8_t, to.ref) + index.i;
    int32_t done = 0;
    for (; done < groups; done++, in += 4, out += 3) {
        /* Anything but a digit has a negative value, which sets the top bit wherever it stands. */
        uint32_t bits = values[in[0]] << 18 | values[in[1]] << 12 | values[in[2]] << 6 | values[in[3]];
        if (bits >> 31)
            break;
        out[0] = (uint8_t)(bits >> 16);
        out[1] = (uint8_t)(bits >> 8);
        out[2] = (uint8_t)bits;
    }
    return int_result(3 * done);
}

static const Intrinsic encoder[] = {
    {"encodeBlock", "([BII[BIZ)V", WRITING(encode_block), .ignores_receiver = true},
    {0},
};

static const Intrinsic decoder[] = {
    {"decodeBlock", "([BII[BIZZ)I", WRITING(decode_block), .ignores_receiver = true},
    {0},
};

const IntrinsicClass base64_intrinsics[] = {{ENCODER, encoder}, {DECODER, decoder}, {0}};
