/* Comparing and hashing strings. */
#include "vm/jdk/intrinsics/text.h"

static ALWAYS_INLINE Value starts_alike(Text a, Text b, int32_t count)
{
    int32_t common = text_common_prefix(a, b, count);
    return scan_result(common, int_result(common == count));
}

LEAF(equals, string, other)
{
    if (string.ref == other.ref)
        return int_result(true);
    if (!other.ref || object_header(string.ref)->class_id != object_header(other.ref)->class_id)
        return int_result(false);
    Ref own_bytes = string_value(string.ref), other_bytes = string_value(other.ref);
    if (unlikely(!own_bytes || !other_bytes))
        return DECLINED;
    Text a = text_in_bytes(own_bytes, CODER_LATIN1), b = text_in_bytes(other_bytes, CODER_LATIN1);
    if (a.length != b.length || string_coder(string.ref) != string_coder(other.ref))
        return int_result(false);
    return starts_alike(a, b, a.length);
}

LEAF(compare_to, string, other)
{
    Text a, b;
    if (!text_of_string(string.ref, &a) || !text_of_string(other.ref, &b))
        return DECLINED;
    int32_t count = smaller(a.length, b.length);
    int32_t common = text_common_prefix(a, b, count);
    if (common == INTERRUPTED)
        return DECLINED;
    return int_result(common < count ? text_char(a, common) - text_char(b, common) : a.length - b.length);
}

static ALWAYS_INLINE Value has_at(Text text, int32_t index, Text part)
{
    if (!text_has(text, index, part.length))
        return int_result(false);
    return starts_alike(text_part(text, index, part.length), part, part.length);
}

LEAF(starts_with, string, prefix, index)
{
    Text text, part;
    if (!text_of_string(string.ref, &text) || !text_of_string(prefix.ref, &part))
        return DECLINED;
    return has_at(text, index.i, part);
}

LEAF(ends_with, string, suffix)
{
    Text text, part;
    if (!text_of_string(string.ref, &text) || !text_of_string(suffix.ref, &part))
        return DECLINED;
    return has_at(text, text.length - part.length, part);
}

LEAF(region_matches, string, index, other, other_index, count)
{
    Text text, part;
    if (!text_of_string(string.ref, &text) || !text_of_string(other.ref, &part) || count.i < 0)
        return DECLINED;
    if (!text_has(part, other_index.i, count.i))
        return int_result(false);
    return has_at(text, index.i, text_part(part, other_index.i, count.i));
}

/* Within Latin-1, two characters match regardless of case just when this makes them equal. */
static int32_t latin1_lower_case(int32_t c)
{
    bool upper = (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7);
    return upper ? c + ('a' - 'A') : c;
}

static int32_t step_equal_ignoring_case(void *first, const void *second, int32_t count)
{
    const uint8_t *a = first, *b = second;
    int32_t i = 0;
    while (i < count && (a[i] == b[i] || latin1_lower_case(a[i]) == latin1_lower_case(b[i])))
        i++;
    return i;
}

LEAF(latin1_region_matches_ignoring_case, a, a_index, b, b_index, count)
{
    if (!array_has(a.ref, a_index.i, count.i) || !array_has(b.ref, b_index.i, count.i))
        return DECLINED;
    int32_t common = leaf_scan(step_equal_ignoring_case, STREAM(ELEMENTS(uint8_t, a.ref) + a_index.i),
                               STREAM(ELEMENTS(uint8_t, b.ref) + b_index.i), count.i);
    return scan_result(common, int_result(common == count.i));
}

LEAF(latin1_compare_ignoring_case, first, second)
{
    if (!first.ref || !second.ref)
        return DECLINED;
    Text a = text_in_bytes(first.ref, CODER_LATIN1), b = text_in_bytes(second.ref, CODER_LATIN1);
    int32_t count = smaller(a.length, b.length);
    int32_t common = leaf_scan(step_equal_ignoring_case, text_stream(a), text_stream(b), count);
    if (common == count)
        return int_result(a.length - b.length);
    /* The upper case of the micro sign is Greek, and so it sorts. */
    enum {
        MICRO_SIGN = 0xb5
    };
    if (common == INTERRUPTED || a.bytes[common] == MICRO_SIGN || b.bytes[common] == MICRO_SIGN)
        return DECLINED;
    return int_result(latin1_lower_case(a.bytes[common]) - latin1_lower_case(b.bytes[common]));
}

static inline uint32_t *cached_hash(Ref string)
{
    return object_at(string, KNOWN_OFFSET("java/lang/String", "hash"));
}

static NOINLINE Value hash_code_slow(Ref string)
{
    bool *is_zero = object_at(string, KNOWN_OFFSET("java/lang/String", "hashIsZero"));
    if (*is_zero)
        return int_result(0);
    Text text;
    if (!text_of_string(string, &text))
        return DECLINED;
    uint32_t hash = 0;
    if (leaf_scan(text.coder ? step_hash_u16 : step_hash_u8, FIXED(&hash), text_stream(text), text.length) ==
        INTERRUPTED)
        return DECLINED;
    if (hash)
        *cached_hash(string) = hash;
    else
        *is_zero = true;
    return int_result((int32_t)hash);
}

LEAF(hash_code, string)
{
    uint32_t hash = *cached_hash(string.ref);
    return likely(hash) ? int_result((int32_t)hash) : hash_code_slow(string.ref);
}

static const Intrinsic string[] = {
    {"equals", "(" OBJECT ")Z", READING(equals)},
    /* Counts as reading: code that misses the store to the cache only computes the same hash again. */
    {"hashCode", "()I", READING(hash_code)},
    {"compareTo", "(" STRING ")I", READING(compare_to)},
    {"startsWith", "(" STRING "I)Z", READING(starts_with)},
    {"endsWith", "(" STRING ")Z", READING(ends_with)},
    {"regionMatches", "(I" STRING "II)Z", READING(region_matches)},
    {0},
};

static const Intrinsic latin1[] = {
    {"regionMatchesCI", "([BI[BII)Z", READING(latin1_region_matches_ignoring_case)},
    {"compareToCI", "([B[B)I", READING(latin1_compare_ignoring_case)},
    {0},
};

const IntrinsicClass string_compare_intrinsics[] = {
    {"java/lang/String", string},
    {"java/lang/StringLatin1", latin1},
    {0},
};
