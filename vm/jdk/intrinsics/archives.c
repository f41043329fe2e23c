/* Names in jars and in the run-time image. Each leaf takes ASCII only, as nearly every name is. */
#include "vm/jdk/intrinsics/text.h"

#define BUFFER "java/nio/Buffer"
#define IMAGE_HASH_MULTIPLIER 0x01000193

/* The image holds modified UTF-8, in which a zero is not a single byte either. */
static bool is_single_byte(int32_t character)
{
    return character > 0 && character < 0x80;
}

LEAF(zip_name_hash, bytes, start, count)
{
    if (count.i < 1 || count.i > SLICE_ELEMENTS || !array_has(bytes.ref, start.i, count.i))
        return DECLINED;
    uint8_t *name = ELEMENTS(uint8_t, bytes.ref) + start.i;
    if (step_ascii(name, NULL, count.i) < count.i)
        return DECLINED;
    uint32_t hash = 0;
    step_hash_u8(&hash, name, count.i);
    return int_result((int32_t)(name[count.i - 1] == '/' ? hash : 31 * hash + '/'));
}

LEAF(image_name_hash, string, seed)
{
    Text name;
    if (!text_of_string(string.ref, &name))
        return DECLINED;
    uint32_t hash = (uint32_t)seed.i;
    for (int32_t i = 0; i < name.length; i++) {
        int32_t character = text_char(name, i);
        if (!is_single_byte(character) || i == SLICE_ELEMENTS)
            return DECLINED;
        hash = hash * IMAGE_HASH_MULTIPLIER ^ (uint32_t)character;
    }
    return int_result((int32_t)hash);
}

/* The text before the next zero in a direct buffer that no scope guards. Its bytes are null for any other. */
static Text image_name(Ref buffer, int32_t start)
{
    if (!buffer || object_get_ref(buffer, KNOWN_OFFSET("java/nio/ByteBuffer", "hb")) ||
        object_get_ref(buffer, KNOWN_OFFSET(BUFFER, "segment")))
        return (Text){0};
    int32_t limit = OBJECT_FIELD(int32_t, buffer, KNOWN_OFFSET(BUFFER, "limit"));
    if (start < 0 || start >= limit)
        return (Text){0};
    uint8_t *bytes = OBJECT_FIELD(uint8_t *, buffer, KNOWN_OFFSET(BUFFER, "address")) + start;
    int32_t length = 0, last = smaller(limit - start - 1, SLICE_ELEMENTS);
    while (length < last && is_single_byte(bytes[length]))
        length++;
    return bytes[length] ? (Text){0} : (Text){bytes, length, CODER_LATIN1};
}

LEAF(image_name_length, buffer, start)
{
    Text name = image_name(buffer.ref, start.i);
    return name.bytes ? int_result(name.length) : DECLINED;
}

/* The name's length if the string has it at `index`, else -1. */
LEAF(image_name_matches, buffer, start, string, index)
{
    Text name = image_name(buffer.ref, start.i), text;
    if (!name.bytes || !text_of_string(string.ref, &text) || index.i < 0)
        return DECLINED;
    for (int32_t i = 0; i < name.length; i++)
        if (i >= text.length - index.i || text_char(text, index.i + i) != name.bytes[i])
            return int_result(-1);
    return int_result(name.length);
}

static const Intrinsic zip_coder[] = {
    {"checkedHash", "([BII)I", READING(zip_name_hash), .ignores_receiver = true},
    {0},
};

static const Intrinsic image_strings[] = {
    {"unmaskedHashCode", "(" STRING "I)I", READING(image_name_hash)},
    {"charsFromByteBufferLength", "(Ljava/nio/ByteBuffer;I)I", RAW_LEAF(image_name_length)},
    {"stringFromByteBufferMatches", "(Ljava/nio/ByteBuffer;I" STRING "I)I", RAW_LEAF(image_name_matches)},
    {0},
};

const IntrinsicClass archive_intrinsics[] = {
    {"java/util/zip/ZipCoder$UTF8ZipCoder", zip_coder, "java/util/zip/ZipCoder"},
    {"jdk/internal/jimage/ImageStringsReader", image_strings,
     BUFFER " java/nio/ByteBuffer java/nio/DirectByteBuffer"},
    {0},
};
