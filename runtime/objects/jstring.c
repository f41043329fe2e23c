#include "runtime/objects/jstring.h"

#include <string.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/string_layout.h"

/* The chars are all 0. */
static Ref string_allocate(Thread *t, size_t length, StringCoder coder)
{
    if (length > (size_t)INT32_MAX >> coder) {
        throw_out_of_memory(t, "Requested array size exceeds VM limit");
        return REF_NULL;
    }
    HANDLE_SCOPE(t);
    Handle value = handle_new(t, array_new_primitive(t, TYPE_BYTE, (int32_t)(length << coder)));
    Ref string = *value ? object_new(t, KNOWN_LOADED_CLASS("java/lang/String")) : REF_NULL;
    if (string) {
        object_set_ref(t, string, STRING_VALUE_OFFSET, *value);
        OBJECT_FIELD(uint8_t, string, STRING_CODER_OFFSET) = coder;
    }
    return string;
}

Ref string_from_utf16(Thread *t, const uint16_t *chars, int32_t length)
{
    uint16_t all_bits = 0;
    for (int32_t i = 0; i < length; i++)
        all_bits |= chars[i];
    StringCoder coder = all_bits > 0xff ? CODER_UTF16 : CODER_LATIN1;
    Ref string = string_allocate(t, (size_t)length, coder);
    if (!string)
        return REF_NULL;
    uint8_t *bytes = array_data(string_value(string));
    if (coder == CODER_UTF16)
        memcpy(bytes, chars, (size_t)length * sizeof *chars);
    else
        for (int32_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)chars[i];
    return string;
}

/* Reads the code point at `*cursor` and moves past it. A byte that starts no valid sequence stands for
 * itself, so text in Latin-1 comes through too. */
static uint32_t decode_code_point(const uint8_t **cursor, const uint8_t *end)
{
    uint8_t first = *(*cursor)++;
    if (first < 0xc0 || first > 0xf4)
        return first;
    int following = 1 + (first >= 0xe0) + (first >= 0xf0);
    if (end - *cursor < following)
        return first;
    uint32_t code_point = first & 0x3fU >> following;
    for (int i = 0; i < following; i++) {
        if (((*cursor)[i] & 0xc0) != 0x80)
            return first;
        code_point = code_point << 6 | ((*cursor)[i] & 0x3f);
    }
    if (code_point > 0x10ffff)
        return first;
    *cursor += following;
    return code_point;
}

static Ref string_from_non_ascii(Thread *t, const uint8_t *text, size_t length)
{
    AUTO_FREE uint16_t *chars = xmalloc(length * sizeof *chars);
    size_t count = 0;
    for (const uint8_t *end = text + length; text < end;) {
        uint32_t code_point = decode_code_point(&text, end);
        if (code_point > 0xffff) {
            chars[count++] = (uint16_t)(0xd800 + ((code_point - 0x10000) >> 10));
            code_point = 0xdc00 + (code_point & 0x3ff);
        }
        chars[count++] = (uint16_t)code_point;
    }
    if (count > INT32_MAX)
        return string_allocate(t, count, CODER_LATIN1); /* Throws. */
    return string_from_utf16(t, chars, (int32_t)count);
}

/* Whether every byte is from 1 to 127, and so the same in Latin-1 and in modified UTF-8. */
static bool is_plain_ascii(const uint8_t *bytes, size_t length)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t seen = 0;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word | (word - ones);
    }
    for (; i < length; i++)
        seen |= bytes[i] | (uint8_t)(bytes[i] - 1);
    return !(seen & ones << 7);
}

Ref string_from_utf8_length(Thread *t, const char *text, size_t length)
{
    if (!is_plain_ascii((const uint8_t *)text, length))
        return string_from_non_ascii(t, (const uint8_t *)text, length);
    Ref string = string_allocate(t, length, CODER_LATIN1);
    if (string && length)
        memcpy(array_data(string_value(string)), text, length);
    return string;
}

Ref string_from_utf8(Thread *t, const char *text)
{
    return string_from_utf8_length(t, text, strlen(text));
}

Ref string_array_new(Thread *t, const char *const *texts, int32_t count)
{
    HANDLE_SCOPE(t);
    Class *class = KNOWN_CLASS(t, "[Ljava/lang/String;");
    Handle array = handle_new(t, class ? array_new(t, class, count) : REF_NULL);
    for (int32_t i = 0; *array && i < count; i++) {
        Ref string = string_from_utf8(t, texts[i]);
        if (!string)
            return REF_NULL;
        array_set_ref(t, *array, i, string);
    }
    return *array;
}

int32_t string_length(Ref string)
{
    Ref value = string_value(string);
    return value ? array_length(value) >> string_coder(string) : 0;
}

static ALWAYS_INLINE uint16_t char_at(const void *data, StringCoder coder, int32_t index)
{
    return coder == CODER_LATIN1 ? ((const uint8_t *)data)[index] : ((const uint16_t *)data)[index];
}

void string_get_chars(Ref string, int32_t start, int32_t count, uint16_t *chars)
{
    const void *data = array_data(string_value(string));
    StringCoder coder = string_coder(string);
    for (int32_t i = 0; i < count; i++)
        chars[i] = char_at(data, coder, start + i);
}

/* Writes nothing if `text` is null. Returns the number of bytes. */
static ALWAYS_INLINE size_t encode_char(uint16_t c, char *text)
{
    if (likely(c > 0 && c < 0x80)) {
        if (text)
            *text = (char)c;
        return 1;
    }
    size_t length = c < 0x800 ? 2 : 3;
    if (text) {
        text[0] = (char)(length == 2 ? 0xc0 | c >> 6 : 0xe0 | c >> 12);
        if (length == 3)
            text[1] = (char)(0x80 | (c >> 6 & 0x3f));
        text[length - 1] = (char)(0x80 | (c & 0x3f));
    }
    return length;
}

size_t string_get_utf8(Ref string, int32_t start, int32_t count, char *text)
{
    const void *data = array_data(string_value(string));
    StringCoder coder = string_coder(string);
    if (coder == CODER_LATIN1 && is_plain_ascii((const uint8_t *)data + start, (size_t)count)) {
        if (text)
            memcpy(text, (const uint8_t *)data + start, (size_t)count);
        return (size_t)count;
    }
    size_t length = 0;
    for (int32_t i = 0; i < count; i++)
        length += encode_char(char_at(data, coder, start + i), text ? text + length : NULL);
    return length;
}

char *string_to_utf8(Ref string)
{
    int32_t count = string_length(string);
    char *text = xmalloc(string_get_utf8(string, 0, count, NULL) + 1);
    text[string_get_utf8(string, 0, count, text)] = '\0';
    return text;
}
