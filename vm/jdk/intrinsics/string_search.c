/* Finding a character or a string in a string. */
#include "vm/jdk/intrinsics/text.h"

#define NOT_FOUND int_result(-1)
/* How many places are tried for both ends of a pattern, before the search for its first character goes on. */
#define ENDS_STRETCH 512

/* The first set bit marks the first zero byte; later bits mean nothing. */
static ALWAYS_INLINE uint64_t zero_bytes(uint64_t word)
{
    return (word - EVERY_BYTE(1)) & ~word & EVERY_BYTE(0x80);
}

/* The first index from `start` to `end` at which the text has `first`, and `gap` further on `last`; else
 * `end`. */
#define FIND_ENDS(name, Type)                                                                         \
    static inline int32_t name(const Type *text, int32_t start, int32_t end, Type first, Type last,   \
                               int32_t gap)                                                           \
    {                                                                                                 \
        typedef Type Vector __attribute__((vector_size(16), aligned(sizeof(Type))));                  \
        typedef uint64_t Words __attribute__((vector_size(16)));                                      \
        enum {                                                                                        \
            LANES = sizeof(Vector) / sizeof(Type)                                                     \
        };                                                                                            \
        for (; end - start >= LANES; start += LANES) {                                                \
            Words found = (Words)((*(const Vector *)(text + start) == first) &                        \
                                  (*(const Vector *)(text + start + gap) == last));                   \
            if (found[0] | found[1])                                                                  \
                return start + (found[0] ? first_set_byte(found[0]) : 8 + first_set_byte(found[1])) / \
                                   (int32_t)sizeof(Type);                                             \
        }                                                                                             \
        while (start < end && !(text[start] == first && text[start + gap] == last))                   \
            start++;                                                                                  \
        return start;                                                                                 \
    }

FIND_ENDS(find_ends_in_bytes, uint8_t)
FIND_ENDS(find_ends_in_chars, uint16_t)

/* These two stop at the uint16_t that `wanted` points at. */
static inline int32_t step_find_byte(void *text, const void *wanted, int32_t count)
{
    const uint8_t *bytes = text;
    uint16_t byte = *(const uint16_t *)wanted;
    if (count == 0)
        return 0;
    if (count > LIBRARY_BYTES / 2) {
        const uint8_t *found = memchr(bytes, byte, (size_t)count);
        return found ? (int32_t)(found - bytes) : count;
    }
    int32_t at = 0;
    for (; count - at > 8; at += 8) {
        uint64_t matches = zero_bytes(load_word(bytes + at) ^ EVERY_BYTE(byte));
        if (matches)
            return at + first_set_byte(matches);
    }
    uint64_t matches = zero_bytes(load_tail(bytes + count, count - at) ^ EVERY_BYTE(byte));
    return matches ? smaller(at + first_set_byte(matches), count) : count;
}

static int32_t step_find_char(void *text, const void *wanted, int32_t count)
{
    uint16_t character = *(const uint16_t *)wanted;
    return find_ends_in_chars(text, 0, count, character, character, 0);
}

static ALWAYS_INLINE bool can_hold(Text text, int32_t character)
{
    return (uint32_t)character <= (text.coder ? UINT16_MAX : UINT8_MAX);
}

/* The first index from `start` to `end` that holds the character, else `end`; or INTERRUPTED. */
static ALWAYS_INLINE int32_t find_char(Text text, uint16_t wanted, int32_t start, int32_t end)
{
    Stream rest = text_stream(text_part(text, start, end - start));
    int32_t passed = text.coder ? leaf_scan(step_find_char, rest, FIXED(&wanted), end - start)
                                : leaf_scan(step_find_byte, rest, FIXED(&wanted), end - start);
    return passed == INTERRUPTED ? INTERRUPTED : start + passed;
}

/* The last index from `lowest` to `highest` that holds the character, else one below `lowest`. */
static int32_t find_last_char(Text text, int32_t wanted, int32_t lowest, int32_t highest)
{
    if (text.coder == CODER_LATIN1 && highest - lowest > LIBRARY_BYTES / 4) {
        const uint8_t *found = memrchr(text.bytes + lowest, wanted, (size_t)(highest - lowest) + 1);
        return found ? (int32_t)(found - text.bytes) : lowest - 1;
    }
    while (highest >= lowest && text_char(text, highest) != wanted)
        highest--;
    return highest;
}

LEAF(index_of_char, string, character, from)
{
    Text text;
    if (!text_of_string(string.ref, &text))
        return DECLINED;
    if (!can_hold(text, character.i))
        return text.coder ? DECLINED : NOT_FOUND;
    if (from.i >= text.length)
        return NOT_FOUND;
    int32_t index = find_char(text, (uint16_t)character.i, from.i < 0 ? 0 : from.i, text.length);
    return scan_result(index, index < text.length ? int_result(index) : NOT_FOUND);
}

LEAF(first_index_of_char, string, character)
{
    return index_of_char(string, character, int_result(0), DONE, DONE, DONE);
}

LEAF(latin1_index_of_char, bytes, character, from, to)
{
    if (!array_has(bytes.ref, from.i, (int64_t)to.i - from.i))
        return DECLINED;
    Text text = text_in_bytes(bytes.ref, CODER_LATIN1);
    int32_t index = can_hold(text, character.i) ? find_char(text, (uint16_t)character.i, from.i, to.i) : to.i;
    return scan_result(index, index < to.i ? int_result(index) : NOT_FOUND);
}

LEAF(last_index_of_char, string, character, from)
{
    Text text;
    if (!text_of_string(string.ref, &text))
        return DECLINED;
    if (!can_hold(text, character.i))
        return text.coder ? DECLINED : NOT_FOUND;
    for (int32_t highest = smaller(from.i, text.length - 1); highest >= 0; highest -= SLICE_ELEMENTS) {
        int32_t lowest = highest < SLICE_ELEMENTS ? 0 : highest - SLICE_ELEMENTS + 1;
        int32_t index = find_last_char(text, character.i, lowest, highest);
        if (index >= lowest)
            return int_result(index);
        if (lowest > 0 && leaf_must_yield())
            return DECLINED;
    }
    return NOT_FOUND;
}

/* Adds to the count of characters looked at since the last check for a poll. */
static bool must_yield_after(int64_t *work, int32_t more)
{
    *work += more;
    if (likely(*work < SLICE_ELEMENTS))
        return false;
    *work = 0;
    return leaf_must_yield();
}

/* The first index from `start` to `end` at which both ends of the pattern match, or an earlier one; `end` if
 * there is none, or INTERRUPTED. The C library is quickest to a rare first character. Where that has been
 * seen, it is likely to be common. */
static ALWAYS_INLINE int32_t find_candidate(Text text, Text pattern, int32_t start, int32_t end)
{
    int32_t gap = pattern.length - 1;
    uint16_t first = (uint16_t)text_char(pattern, 0), last = (uint16_t)text_char(pattern, gap);
    if (!text.coder)
        start = find_char(text, first, start, end);
    if (start == INTERRUPTED)
        return INTERRUPTED;
    end = start + smaller(end - start, ENDS_STRETCH);
    return text.coder ? find_ends_in_chars((const uint16_t *)text.bytes, start, end, first, last, gap)
                      : find_ends_in_bytes(text.bytes, start, end, (uint8_t)first, (uint8_t)last, gap);
}

/* `pattern` is not empty, and `text` can hold its characters. */
static Value find_text(Text text, Text pattern, int32_t start)
{
    int32_t end = text.length - pattern.length + 1;
    for (int64_t work = 0; start < end;) {
        int32_t index = find_candidate(text, pattern, start, end);
        if (index == INTERRUPTED || index == end)
            return scan_result(index, NOT_FOUND);
        int32_t common = text_common_prefix(text_part(text, index, pattern.length), pattern, pattern.length);
        if (common == INTERRUPTED || common == pattern.length)
            return scan_result(common, int_result(index));
        if (must_yield_after(&work, index - start + common + 1))
            return DECLINED;
        start = index + 1;
    }
    return NOT_FOUND;
}

static ALWAYS_INLINE Value index_of_text(Text text, Text pattern, int32_t from)
{
    from = from < 0 ? 0 : smaller(from, text.length);
    if (pattern.length == 0)
        return int_result(from);
    return pattern.coder > text.coder ? NOT_FOUND : find_text(text, pattern, from);
}

LEAF(index_of_string, string, wanted)
{
    Text text, pattern;
    if (!text_of_string(string.ref, &text) || !text_of_string(wanted.ref, &pattern))
        return DECLINED;
    return index_of_text(text, pattern, 0);
}

/* This form and the next serve builders too, whose arrays are longer than their text. */
LEAF(index_of_string_from, bytes, coder, length, string, from)
{
    Text pattern;
    if (!text_of_string(string.ref, &pattern) || !array_has(bytes.ref, 0, (int64_t)length.i * (coder.i + 1)))
        return DECLINED;
    return index_of_text((Text){array_data(bytes.ref), length.i, coder.i}, pattern, from.i);
}

LEAF(last_index_of_string_from, bytes, coder, length, string, from)
{
    Text pattern;
    if (!text_of_string(string.ref, &pattern) || !array_has(bytes.ref, 0, (int64_t)length.i * (coder.i + 1)))
        return DECLINED;
    Text text = {array_data(bytes.ref), length.i, coder.i};
    int32_t index = smaller(from.i, text.length - pattern.length);
    if (index < 0 || pattern.length == 0)
        return index < 0 ? NOT_FOUND : int_result(index);
    if (pattern.coder > text.coder)
        return NOT_FOUND;
    int32_t first = text_char(pattern, 0);
    for (int64_t work = 0; index >= 0; index--) {
        int32_t common =
            text_char(text, index) != first
                ? 0
                : text_common_prefix(text_part(text, index, pattern.length), pattern, pattern.length);
        if (common == INTERRUPTED || common == pattern.length)
            return scan_result(common, int_result(index));
        if (must_yield_after(&work, common + 1))
            return DECLINED;
    }
    return NOT_FOUND;
}

/* Beneath String.replace. */
LEAF(latin1_index_of, bytes, length, pattern, pattern_length, from)
{
    if (!array_has(bytes.ref, 0, length.i) || !array_has(pattern.ref, 0, pattern_length.i) ||
        pattern_length.i == 0 || from.i < 0)
        return DECLINED;
    return find_text((Text){array_data(bytes.ref), length.i, CODER_LATIN1},
                     (Text){array_data(pattern.ref), pattern_length.i, CODER_LATIN1}, from.i);
}

static const Intrinsic string[] = {
    {"indexOf", "(I)I", READING(first_index_of_char)},
    {"indexOf", "(II)I", READING(index_of_char)},
    {"indexOf", "(" STRING ")I", READING(index_of_string)},
    {"indexOf", "([BBI" STRING "I)I", READING(index_of_string_from)},
    {"lastIndexOf", "(II)I", READING(last_index_of_char)},
    {"lastIndexOf", "([BBI" STRING "I)I", READING(last_index_of_string_from)},
    {0},
};

static const Intrinsic latin1[] = {
    {"indexOf", "([BI[BII)I", READING(latin1_index_of)},
    {"indexOf", "([BIII)I", READING(latin1_index_of_char)},
    {0},
};

const IntrinsicClass string_search_intrinsics[] = {
    {"java/lang/String", string},
    {"java/lang/StringLatin1", latin1},
    {0},
};
