/* A run of characters in either coder: the contents of a string, a builder or a char[]. */
#pragma once

#include "runtime/objects/string_layout.h"
#include "vm/jdk/intrinsics/steps.h"

typedef struct {
    uint8_t *bytes;
    int32_t length; /* In characters. */
    StringCoder coder;
} Text;

static ALWAYS_INLINE Text text_in_bytes(Ref bytes, StringCoder coder)
{
    return (Text){array_data(bytes), array_length(bytes) >> coder, coder};
}

static ALWAYS_INLINE Text text_in_chars(Ref chars)
{
    return (Text){array_data(chars), array_length(chars), CODER_UTF16};
}

/* False for null, and for a blank string (runtime/objects/string_layout.h). */
static ALWAYS_INLINE MUST_USE bool text_of_string(Ref string, Text *text)
{
    Ref bytes = likely(string) ? string_value(string) : REF_NULL;
    if (unlikely(!bytes))
        return false;
    *text = text_in_bytes(bytes, string_coder(string));
    return true;
}

static ALWAYS_INLINE bool text_has(Text text, int64_t start, int64_t count)
{
    return range_fits(start, count, text.length);
}

/* The caller has checked the range. */
static ALWAYS_INLINE Text text_part(Text text, int32_t start, int32_t count)
{
    return (Text){text.bytes + ((size_t)start << text.coder), count, text.coder};
}

static ALWAYS_INLINE Stream text_stream(Text text)
{
    return (Stream){text.bytes, (size_t)1 << text.coder};
}

static ALWAYS_INLINE int32_t text_char(Text text, int32_t index)
{
    return text.coder ? ((uint16_t *)text.bytes)[index] : text.bytes[index];
}

static ALWAYS_INLINE void text_set_char(Text text, int32_t index, uint16_t character)
{
    if (text.coder)
        ((uint16_t *)text.bytes)[index] = character;
    else
        text.bytes[index] = (uint8_t)character;
}

/* Copies `from` to a place in another array that has room for it. Returns how many characters came before
 * the first that `to` cannot hold, or INTERRUPTED. */
static ALWAYS_INLINE int32_t text_copy(Text to, int32_t index, Text from)
{
    to = text_part(to, index, from.length);
    if (to.coder != from.coder)
        return leaf_scan(to.coder ? step_inflate : step_compress, text_stream(to), text_stream(from),
                         from.length);
    return to.coder ? leaf_scan(step_copy_chars, text_stream(to), text_stream(from), from.length)
                    : leaf_scan(step_copy_bytes, text_stream(to), text_stream(from), from.length);
}

/* For a leaf without a result, which declines unless the whole range exists and fits. */
static ALWAYS_INLINE Value text_copy_range(Text to, int32_t index, Text from, int32_t start, int64_t count)
{
    if (!text_has(from, start, count) || !text_has(to, index, count))
        return DECLINED;
    return text_copy(to, index, text_part(from, start, (int32_t)count)) == count ? DONE : DECLINED;
}

static inline int32_t step_equal_chars_bytes(void *chars, const void *bytes, int32_t count)
{
    int32_t i = 0;
    while (i < count && ((uint16_t *)chars)[i] == ((const uint8_t *)bytes)[i])
        i++;
    return i;
}

/* How many of the first `count` characters are equal, or INTERRUPTED. */
static ALWAYS_INLINE int32_t text_common_prefix(Text a, Text b, int32_t count)
{
    if (likely(a.coder == b.coder))
        return scan_equal(a.bytes, b.bytes, count, a.coder);
    return leaf_scan(step_equal_chars_bytes, text_stream(a.coder ? a : b), text_stream(a.coder ? b : a),
                     count);
}
