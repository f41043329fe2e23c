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

/* (char[] chars, int start, int count) */
ROUTINE(utf16_to_bytes)
{
    if (!array_has(args[0].ref, args[1].i, args[2].i) || args[2].i > INT32_MAX / 4)
        return DECLINED;
    Ref bytes = array_new_primitive(t, TYPE_BYTE, 2 * args[2].i);
    if (!bytes)
        return DECLINED;
    Text chars = text_part(text_in_chars(args[0].ref), args[1].i, args[2].i);
    return scan_result(text_copy(text_in_bytes(bytes, CODER_UTF16), 0, chars), ref_result(bytes));
}

static const Intrinsic string[] = {
    {"getChars", "(II[CI)V", WRITING(get_chars)},
    {"getBytes", "([BIB)V", WRITING(get_bytes)},
    {"getBytes", "([BIIBI)V", WRITING(get_some_bytes)},
    {"decodeASCII", "([BI[CII)I", WRITING(decode_ascii)},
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
    {"toBytes", "([CII)[B", RUNNING(utf16_to_bytes)},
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
