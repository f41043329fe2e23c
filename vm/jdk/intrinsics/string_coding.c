/* Moving characters between strings, char arrays and encoded bytes. */
#include "vm/jdk/intrinsics/text.h"

#include "runtime/objects/release.h"

LEAF(get_chars, string, start, end, chars, index)
{
    Text text;
    if (!chars.ref || !text_of_string(string.ref, &text))
        return DECLINED;
    return text_copy_range(text_in_chars(chars.ref), index.i, text, start.i, (int64_t)end.i - start.i);
}

LEAF(get_bytes, string, bytes, index, coder)
{
    Text text;
    if (!bytes.ref || !text_of_string(string.ref, &text) || coder.i < (int32_t)text.coder)
        return DECLINED;
    return text_copy_range(text_in_bytes(bytes.ref, coder.i), index.i, text, 0, text.length);
}

LEAF(get_some_bytes, string, bytes, start, index, coder, count)
{
    Text text;
    if (!bytes.ref || !text_of_string(string.ref, &text) || coder.i < (int32_t)text.coder)
        return DECLINED;
    return text_copy_range(text_in_bytes(bytes.ref, coder.i), index.i, text, start.i, count.i);
}

LEAF(inflate_to_chars, from, start, to, index, count)
{
    if (!from.ref || !to.ref)
        return DECLINED;
    return text_copy_range(text_in_chars(to.ref), index.i, text_in_bytes(from.ref, CODER_LATIN1), start.i,
                           count.i);
}

LEAF(inflate_to_bytes, from, start, to, index, count)
{
    if (!from.ref || !to.ref || from.ref == to.ref)
        return DECLINED;
    return text_copy_range(text_in_bytes(to.ref, CODER_UTF16), index.i, text_in_bytes(from.ref, CODER_LATIN1),
                           start.i, count.i);
}

LEAF(utf16_get_chars, from, start, end, to, index)
{
    if (!from.ref || !to.ref)
        return DECLINED;
    return text_copy_range(text_in_chars(to.ref), index.i, text_in_bytes(from.ref, CODER_UTF16), start.i,
                           (int64_t)end.i - start.i);
}

LEAF(utf16_put_chars, to, index, from, start, end)
{
    if (!from.ref || !to.ref)
        return DECLINED;
    return text_copy_range(text_in_bytes(to.ref, CODER_UTF16), index.i, text_in_chars(from.ref), start.i,
                           (int64_t)end.i - start.i);
}

/* Returns how many characters fitted. */
static ALWAYS_INLINE Value narrow(Step step, Text from, int32_t start, Ref to, int32_t index, int32_t count)
{
    if (!text_has(from, start, count) || !array_has(to, index, count) || array_data(to) == from.bytes)
        return DECLINED;
    int32_t passed = leaf_scan(step, STREAM(ELEMENTS(uint8_t, to) + index),
                               text_stream(text_part(from, start, count)), count);
    return scan_result(passed, int_result(passed));
}

static Value compress_result(Value passed, int32_t count)
{
    return passed.bits == LEAF_DECLINED || passed.i == count || release_has(FEATURE_COMPRESS_COUNTS)
               ? passed
               : int_result(0);
}

LEAF(encode_latin1_chars, from, start, to, index, count)
{
    return from.ref ? narrow(step_compress, text_in_chars(from.ref), start.i, to.ref, index.i, count.i)
                    : DECLINED;
}

LEAF(encode_latin1_bytes, from, start, to, index, count)
{
    return from.ref ? narrow(step_compress, text_in_bytes(from.ref, CODER_UTF16), start.i, to.ref, index.i,
                             count.i)
                    : DECLINED;
}

LEAF(encode_ascii_chars, from, start, to, index, count)
{
    return from.ref ? narrow(step_compress_ascii, text_in_chars(from.ref), start.i, to.ref, index.i, count.i)
                    : DECLINED;
}

LEAF(compress_chars, from, start, to, index, count)
{
    return compress_result(encode_latin1_chars(from, start, to, index, count, DONE), count.i);
}

LEAF(compress_bytes, from, start, to, index, count)
{
    return compress_result(encode_latin1_bytes(from, start, to, index, count, DONE), count.i);
}

static ALWAYS_INLINE int32_t count_ascii(const uint8_t *bytes, int32_t count)
{
    return leaf_scan(step_ascii, STREAM(bytes), FIXED(bytes), count);
}

LEAF(count_positives, bytes, start, count)
{
    if (!array_has(bytes.ref, start.i, count.i))
        return DECLINED;
    int32_t ascii = count_ascii(ELEMENTS(uint8_t, bytes.ref) + start.i, count.i);
    return scan_result(ascii, int_result(ascii));
}

LEAF(has_negatives, bytes, start, count)
{
    Value ascii = count_positives(bytes, start, count, DONE, DONE, DONE);
    return ascii.bits == LEAF_DECLINED ? ascii : int_result(ascii.i < count.i);
}

LEAF(count_non_zero_ascii, bytes, start, count)
{
    Value ascii =
        count.i > SLICE_ELEMENTS ? DECLINED : count_positives(bytes, start, count, DONE, DONE, DONE);
    if (ascii.bits == LEAF_DECLINED)
        return ascii;
    return int_result((int32_t)strnlen(ELEMENTS(char, bytes.ref) + start.i, (size_t)ascii.i));
}

LEAF(decode_ascii, from, start, to, index, count)
{
    if (!array_has(from.ref, start.i, count.i) || !array_has(to.ref, index.i, count.i))
        return DECLINED;
    uint8_t *bytes = ELEMENTS(uint8_t, from.ref) + start.i;
    int32_t ascii = count_ascii(bytes, count.i);
    if (ascii == INTERRUPTED)
        return DECLINED;
    return scan_result(text_copy(text_in_chars(to.ref), index.i, (Text){bytes, ascii, CODER_LATIN1}),
                       int_result(ascii));
}

/* Decodes the sequence of two to four bytes at `*at` and moves past it. Negative if it is malformed. */
static int32_t decode_sequence(const uint8_t **at, const uint8_t *end, uint8_t lead)
{
    static const int32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    int size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || end - *at < size)
        return -1;
    int32_t point = lead & 0x7f >> size;
    for (int i = 1; i < size; i++) {
        uint8_t byte = (*at)[i];
        if ((byte & 0xc0) != 0x80)
            return -1;
        point = point << 6 | (byte & 0x3f);
    }
    *at += size;
    return point < smallest[size] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) ? -1 : point;
}

/* Malformed input is left to the Java body, which writes the same characters before it. */
LEAF(decode_utf8, from, start, end, to, index)
{
    int64_t count = (int64_t)end.i - start.i;
    if (!array_has(from.ref, start.i, count) || !array_has(to.ref, 2 * (int64_t)index.i, 2 * count))
        return DECLINED;
    const uint8_t *at = ELEMENTS(uint8_t, from.ref) + start.i, *limit = at + count;
    uint16_t *out = ELEMENTS(uint16_t, to.ref) + index.i;
    for (uint32_t done = 1; at < limit; done++) {
        int32_t point = *at;
        if (point < 0x80)
            at++;
        else
            point = decode_sequence(&at, limit, (uint8_t)point);
        if (point < 0 || (done % SLICE_ELEMENTS == 0 && leaf_must_yield()))
            return DECLINED;
        if (point > UINT16_MAX) {
            *out++ = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
            point = 0xdc00 + (point & 0x3ff);
        }
        *out++ = (uint16_t)point;
    }
    return int_result((int32_t)(out - ELEMENTS(uint16_t, to.ref)));
}

#define ENCODED_CHARS 1024

static uint8_t *put_continuation(uint8_t *out, uint32_t point, unsigned shift)
{
    *out = (uint8_t)(0x80 | (point >> shift & 0x3f));
    return out + 1;
}

/* Encodes up to ENCODED_CHARS from `*index` on, and one more if that ends a pair. Returns the number of
 * bytes, or -1 at a surrogate that is not in a pair. */
static int32_t encode_slice(Text text, int32_t *index, uint8_t *encoded)
{
    const uint16_t *chars = (const uint16_t *)text.bytes;
    uint8_t *out = encoded;
    int32_t at = *index;
    for (int32_t end = at + smaller(text.length - at, ENCODED_CHARS); at < end;) {
        uint32_t point = chars[at++];
        if (point < 0x80) {
            *out++ = (uint8_t)point;
            continue;
        }
        if (point < 0x800) {
            *out++ = (uint8_t)(0xc0 | point >> 6);
        } else if (point - 0xd800 >= 0x800) {
            *out++ = (uint8_t)(0xe0 | point >> 12);
            out = put_continuation(out, point, 6);
        } else {
            uint32_t low = at < text.length ? chars[at++] - 0xdc00U : UINT32_MAX;
            if (point >= 0xdc00 || low >= 0x400)
                return -1;
            point = 0x10000 + ((point - 0xd800) << 10) + low;
            *out++ = (uint8_t)(0xf0 | point >> 18);
            out = put_continuation(put_continuation(out, point, 12), point, 6);
        }
        out = put_continuation(out, point, 0);
    }
    *index = at;
    return (int32_t)(out - encoded);
}

/* (byte[] chars, boolean replaces). The first pass finds the size, and leaves a short text encoded. */
ROUTINE(encode_utf8)
{
    if (!args[0].ref || array_length(args[0].ref) / 2 > INT32_MAX / 3)
        return DECLINED;
    uint8_t encoded[3 * ENCODED_CHARS + 1];
    int32_t length = array_length(args[0].ref) / 2, size = 0, part = 0;
    for (int32_t index = 0; index < length; size += part) {
        thread_poll(t);
        part = encode_slice(text_in_bytes(args[0].ref, CODER_UTF16), &index, encoded);
        if (part < 0)
            return DECLINED;
    }
    if (part == size)
        return ref_result(array_from_bytes(t, encoded, size));
    HANDLE_SCOPE(t);
    Handle result = handle_new(t, array_new_primitive(t, TYPE_BYTE, size));
    for (int32_t index = 0, done = 0; *result && index < length; done += part) {
        thread_poll(t);
        part = encode_slice(text_in_bytes(args[0].ref, CODER_UTF16), &index, encoded);
        if (!array_has(*result, done, part))
            return DECLINED;
        memcpy(ELEMENTS(uint8_t, *result) + done, encoded, (size_t)part);
    }
    return ref_result(*result);
}

static const Intrinsic string[] = {
    {"getChars", "(II[CI)V", WRITING(get_chars)},
    {"getBytes", "([BIB)V", WRITING(get_bytes)},
    {"getBytes", "([BIIBI)V", WRITING(get_some_bytes)},
    {"decodeASCII", "([BI[CII)I", WRITING(decode_ascii)},
    {"decodeUTF8_UTF16", "([BII[BIZ)I", WRITING(decode_utf8)},
    {"encodeUTF8_UTF16", "([BZ)[B", RUNNING(encode_utf8)},
    {0},
};

static const Intrinsic latin1[] = {
    {"inflate", "([BI[CII)V", WRITING(inflate_to_chars)},
    {"inflate", "([BI[BII)V", WRITING(inflate_to_bytes)},
    {0},
};

static const Intrinsic utf16[] = {
    {"compress", "([CI[BII)I", WRITING(compress_chars)},
    {"compress", "([BI[BII)I", WRITING(compress_bytes)},
    {"getChars", "([BII[CI)V", WRITING(utf16_get_chars)},
    {"putChars", "([BI[CII)V", WRITING(utf16_put_chars)},
    {0},
};

static const Intrinsic coding[] = {
    {"hasNegatives", "([BII)Z", READING(has_negatives)},
    {"countPositives", "([BII)I", READING(count_positives)},
    {"countNonZeroAsciiLatin1", "([BII)I", READING(count_non_zero_ascii)},
    {"implEncodeISOArray", "([BI[BII)I", WRITING(encode_latin1_bytes)},
    {"implEncodeAsciiArray", "([CI[BII)I", WRITING(encode_ascii_chars)},
    {0},
};

static const Intrinsic latin1_encoder[] = {{"implEncodeISOArray", "([CI[BII)I", WRITING(encode_latin1_chars)},
                                           {0}};

const IntrinsicClass string_coding_intrinsics[] = {
    {"java/lang/String", string},
    {"java/lang/StringLatin1", latin1},
    {"java/lang/StringUTF16", utf16},
    {"java/lang/StringCoding", coding},
    {"sun/nio/cs/ISO_8859_1$Encoder", latin1_encoder},
    {0},
};
