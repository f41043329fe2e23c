/* StringBuilder and StringBuffer.
 *
 * In the workloads the array must grow at one append(char) in thirty, but at up to half of the longer
 * appends, and a leaf that declines costs as much as ten that do not. So those have their leaves lower down,
 * where Java has already made room. */
#include "vm/jdk/intrinsics/text.h"

#define BUILDER "java/lang/AbstractStringBuilder"

/* All of the array, used or not. False if there is none. The coder may belong to an older or newer array,
 * if threads share the builder, but the length is worked out from the pair that was read. */
static ALWAYS_INLINE MUST_USE bool storage_of(Ref builder, Text *storage)
{
    Ref bytes = object_get_ref(builder, KNOWN_OFFSET(BUILDER, "value"));
    if (unlikely(!bytes))
        return false;
    const uint8_t *coder = object_at(builder, KNOWN_OFFSET(BUILDER, "coder"));
    *storage = text_in_bytes(bytes, __atomic_load_n(coder, __ATOMIC_RELAXED));
    return true;
}

static ALWAYS_INLINE int32_t *count_field(Ref builder)
{
    return object_at(builder, KNOWN_OFFSET(BUILDER, "count"));
}

static ALWAYS_INLINE int32_t count_of(Ref builder)
{
    return __atomic_load_n(count_field(builder), __ATOMIC_RELAXED);
}

LEAF(append_char, builder, character)
{
    Text storage;
    int32_t count = count_of(builder.ref);
    if (!storage_of(builder.ref, &storage) || (uint32_t)count >= (uint32_t)storage.length ||
        (character.i > UINT8_MAX && !storage.coder))
        return DECLINED;
    text_set_char(storage, count, (uint16_t)character.i);
    *count_field(builder.ref) = count + 1;
    return ref_result(builder.ref);
}

LEAF(put_string, builder, index, string)
{
    Text storage, text;
    if (!storage_of(builder.ref, &storage) || !text_of_string(string.ref, &text))
        return DECLINED;
    return text.coder > storage.coder ? DECLINED : text_copy_range(storage, index.i, text, 0, text.length);
}

/* If it declines, what it wrote lies beyond the count. */
LEAF(put_chars, builder, chars, start, end)
{
    int32_t count = count_of(builder.ref);
    int64_t length = (int64_t)end.i - start.i;
    Text storage;
    if (!chars.ref || !storage_of(builder.ref, &storage) ||
        text_copy_range(storage, count, text_in_chars(chars.ref), start.i, length).bits == LEAF_DECLINED)
        return DECLINED;
    *count_field(builder.ref) = count + (int32_t)length;
    return DONE;
}

/* The static form, which returns the array that it wrote to. */
LEAF(put_chars_in, bytes, coder, index, chars, start, end)
{
    if (!bytes.ref || !chars.ref ||
        text_copy_range(text_in_bytes(bytes.ref, coder.i), index.i, text_in_chars(chars.ref), start.i,
                        (int64_t)end.i - start.i)
                .bits == LEAF_DECLINED)
        return DECLINED;
    return ref_result(bytes.ref);
}

LEAF(char_at, builder, index)
{
    Text storage;
    if (!storage_of(builder.ref, &storage) || index.i < 0 ||
        index.i >= smaller(count_of(builder.ref), storage.length))
        return DECLINED;
    return int_result(text_char(storage, index.i));
}

static const Intrinsic builder[] = {
    {"append", "(C)L" BUILDER ";", WRITING(append_char)},
    {"putStringAt", "(I" STRING ")V", WRITING(put_string)},
    {"appendChars", "([CII)V", WRITING(put_chars)},
    {"appendChars", "([BBI[CII)[B", WRITING(put_chars_in)},
    {"charAt", "(I)C", READING(char_at)},
    {0},
};

const IntrinsicClass builder_intrinsics[] = {{BUILDER, builder}, {0}};
