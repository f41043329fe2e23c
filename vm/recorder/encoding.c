#include "vm/recorder/encoding.h"

#include <assert.h>
#include <string.h>

#define MORE_BIT 0x80
#define LONGEST_NUMBER_BYTES 9
/* The size of a long record is padded to this. */
#define LONG_SIZE_BYTES 4

enum {
    TEXT_NULL = 0,
    TEXT_UTF8 = 3,
    TEXT_CHARS = 4,
};

void jfr_put_number(Buffer *out, uint64_t number)
{
    /* The last possible byte has eight bits. */
    uint8_t bytes[LONGEST_NUMBER_BYTES];
    size_t count = 0;
    for (; number >= MORE_BIT && count < LONGEST_NUMBER_BYTES - 1; number >>= 7)
        bytes[count++] = (uint8_t)(number | MORE_BIT);
    bytes[count++] = (uint8_t)number;
    buffer_append(out, bytes, count);
}

void jfr_put_fixed(Buffer *out, uint64_t number, unsigned size_bytes)
{
    while (size_bytes--)
        buffer_append(out, &(uint8_t){(uint8_t)(number >> 8 * size_bytes)}, 1);
}

static bool starts_char(uint8_t byte)
{
    return (byte & 0xc0) != 0x80;
}

/* Modified UTF-8 has one sequence for each UTF-16 unit. */
static void put_chars(Buffer *out, const uint8_t *text)
{
    size_t count = 0;
    for (const uint8_t *byte = text; *byte; byte++)
        count += byte == text || starts_char(*byte);
    jfr_put_number(out, TEXT_CHARS);
    jfr_put_number(out, count);
    while (*text) {
        unsigned unit = *text & (*text < 0x80 ? 0x7f : *text < 0xe0 ? 0x1f : 0x0f);
        while (!starts_char(*++text))
            unit = unit << 6 | (*text & 0x3f);
        jfr_put_number(out, (uint16_t)unit);
    }
}

void jfr_put_text(Buffer *out, const char *text)
{
    if (!text) {
        jfr_put_number(out, TEXT_NULL);
    } else if (strpbrk(text,
                       "\xc0\xed")) { /* They start a NUL and a surrogate, where the two forms differ. */
        put_chars(out, (const uint8_t *)text);
    } else {
        jfr_put_number(out, TEXT_UTF8);
        jfr_put_number(out, strlen(text));
        buffer_append(out, text, strlen(text));
    }
}

static const JfrValue *put_struct(Buffer *out, JfrType type, const JfrValue *value);

/* Returns the first value that it has not used. */
static const JfrValue *put_value(Buffer *out, JfrType type, const JfrValue *value)
{
    uint32_t bits;
    switch (type) {
    case JFR_FRAME:
    case JFR_SPACE:
        return put_struct(out, type, value);
    case JFR_STRING:
        jfr_put_text(out, value->text);
        break;
    case JFR_FLOAT:
        memcpy(&bits, &value->real, sizeof bits);
        jfr_put_fixed(out, bits, sizeof bits);
        break;
    case JFR_BOOLEAN:
    case JFR_BYTE:
        jfr_put_fixed(out, (uint64_t)value->number, 1);
        break;
    case JFR_INT:
        jfr_put_number(out, (uint32_t)value->number);
        break;
    default:
        jfr_put_number(out, (uint64_t)value->number);
    }
    return value + 1;
}

static const JfrValue *put_struct(Buffer *out, JfrType type, const JfrValue *value)
{
    for (const JfrField *field = jfr_types[type].fields; field->name; field++) {
        int64_t count = field->is_array ? (value++)->number : 1;
        if (field->is_array)
            jfr_put_number(out, (uint64_t)count);
        while (count--)
            value = put_value(out, field->type, value);
    }
    return value;
}

void jfr_put_fields(Buffer *out, JfrType type, const JfrValue *values, __attribute__((unused)) size_t count)
{
    __attribute__((unused)) const JfrValue *end = put_struct(out, type, values);
    assert(end == values + count);
}

size_t jfr_begin_record(Buffer *out, JfrType id)
{
    size_t start = out->length;
    jfr_put_fixed(out, 0, 1);
    jfr_put_number(out, id);
    return start;
}

void jfr_end_record(Buffer *out, size_t start)
{
    size_t size_bytes = out->length - start;
    if (size_bytes < MORE_BIT) {
        out->bytes[start] = (char)size_bytes;
        return;
    }
    jfr_put_fixed(out, 0, LONG_SIZE_BYTES - 1);
    memmove(out->bytes + start + LONG_SIZE_BYTES, out->bytes + start + 1, size_bytes - 1);
    size_bytes = out->length - start;
    assert(size_bytes >> 7 * LONG_SIZE_BYTES == 0);
    for (unsigned i = 0; i < LONG_SIZE_BYTES; i++)
        out->bytes[start + i] =
            (char)((size_bytes >> 7 * i & 0x7f) | (i < LONG_SIZE_BYTES - 1 ? MORE_BIT : 0));
}
