/* StringBuilder and StringBuffer, when the array has room and its coder will do.
 *
 * An append that declines may have written beyond the count, where nothing is read before it is written. */
#include "vm/intrinsics/decimal.h"

#define BUILDER "java/lang/AbstractStringBuilder"

/* All of the array, used or not. */
static ALWAYS_INLINE Text storage_of(Ref builder)
{
    return text_in_bytes(object_get_ref(builder, KNOWN_OFFSET(BUILDER, "value")),
                         OBJECT_FIELD(uint8_t, builder, KNOWN_OFFSET(BUILDER, "coder")));
}

static ALWAYS_INLINE int32_t *count_field(Ref builder)
{
    return object_at(builder, KNOWN_OFFSET(BUILDER, "count"));
}

static ALWAYS_INLINE int32_t count_of(Ref builder)
{
    return __atomic_load_n(count_field(builder), __ATOMIC_RELAXED);
}

static ALWAYS_INLINE Value appended(Ref builder, int32_t new_count)
{
    *count_field(builder) = new_count;
    return ref_result(builder);
}

LEAF(append_char, builder, character)
{
    Text storage = storage_of(builder.ref);
    int32_t count = count_of(builder.ref);
    if ((uint32_t)count >= (uint32_t)storage.length || (character.i > UINT8_MAX && !storage.coder))
        return DECLINED;
    text_set_char(storage, count, (uint16_t)character.i);
    return appended(builder.ref, count + 1);
}

static ALWAYS_INLINE Value append_text(Ref builder, Text text, int32_t start, int64_t length)
{
    int32_t count = count_of(builder);
    if (text_copy_range(storage_of(builder), count, text, start, length).bits == LEAF_DECLINED)
        return DECLINED;
    return appended(builder, count + (int32_t)length);
}

LEAF(append_string, builder, string)
{
    if (!string.ref)
        return DECLINED;
    Text text = text_in_string(string.ref);
    return append_text(builder.ref, text, 0, text.length);
}

LEAF(append_chars, builder, chars, start, length)
{
    return chars.ref ? append_text(builder.ref, text_in_chars(chars.ref), start.i, length.i) : DECLINED;
}

static Value append_number(Ref builder, int64_t value)
{
    Text storage = storage_of(builder);
    int32_t count = count_of(builder), size = decimal_size(value);
    if (!text_has(storage, count, size))
        return DECLINED;
    decimal_write(storage, count + size, value);
    return appended(builder, count + size);
}

LEAF(append_int, builder, value)
{
    return append_number(builder.ref, value.i);
}

LEAF(append_long, builder, value)
{
    return append_number(builder.ref, value.j);
}

/* These two are what the Java bodies call once they have made room. */
LEAF(put_string, builder, index, string)
{
    if (!string.ref)
        return DECLINED;
    Text storage = storage_of(builder.ref), text = text_in_string(string.ref);
    return text.coder > storage.coder ? DECLINED : text_copy_range(storage, index.i, text, 0, text.length);
}

LEAF(put_chars, builder, chars, start, end)
{
    return chars.ref ? append_text(builder.ref, text_in_chars(chars.ref), start.i, (int64_t)end.i - start.i)
                     : DECLINED;
}

LEAF(char_at, builder, index)
{
    Text storage = storage_of(builder.ref);
    if (index.i < 0 || index.i >= smaller(count_of(builder.ref), storage.length))
        return DECLINED;
    return int_result(text_char(storage, index.i));
}

static const Intrinsic builder[] = {
    {"append", "(C)L" BUILDER ";", WRITING(append_char)},
    {"append", "(" STRING ")L" BUILDER ";", WRITING(append_string)},
    {"append", "([CII)L" BUILDER ";", WRITING(append_chars)},
    {"append", "(I)L" BUILDER ";", WRITING(append_int)},
    {"append", "(J)L" BUILDER ";", WRITING(append_long)},
    {"putStringAt", "(I" STRING ")V", WRITING(put_string)},
    {"appendChars", "([CII)V", WRITING(put_chars)},
    {"charAt", "(I)C", READING(char_at)},
    {0},
};

const IntrinsicClass builder_intrinsics[] = {{BUILDER, builder}, {0}};
