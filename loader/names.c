#include "loader/names.h"

#include <string.h>

#include "runtime/pool.h"

/* The length of the character at `p`, or 0 if it is malformed. */
static size_t utf8_character_length(const uint8_t *p, size_t available, bool allow_overlong)
{
    if (p[0] < 0x80)
        return p[0] != 0;
    if (p[0] < 0xc0 || p[0] >= 0xf0 || available < 2 || (p[1] & 0xc0) != 0x80)
        return 0;
    if (p[0] < 0xe0) {
        unsigned character = (p[0] & 0x1fU) << 6 | (p[1] & 0x3fU);
        return allow_overlong || character == 0 || character >= 0x80 ? 2 : 0;
    }
    if (available < 3 || (p[2] & 0xc0) != 0x80)
        return 0;
    return allow_overlong || p[0] > 0xe0 || p[1] >= 0xa0 ? 3 : 0;
}

/* Whether each of eight bytes is between 1 and 127. */
static bool is_plain_word(const uint8_t *p)
{
    uint64_t word = 0;
    memcpy(&word, p, sizeof(word));
    return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

bool utf8_is_valid(Span text, bool allow_overlong)
{
    size_t at = 0;
    while (at + 8 <= text.length && is_plain_word(text.bytes + at))
        at += 8;
    /* The last word may overlap those before it. */
    if (at > 0 && at + 8 > text.length && is_plain_word(text.bytes + text.length - 8))
        return true;
    while (at < text.length) {
        size_t length = utf8_character_length(text.bytes + at, text.length - at, allow_overlong);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

/* Characters beyond ASCII are all taken for letters. */
static bool is_identifier_byte(uint8_t byte)
{
    return byte >= 0x80 || byte == '_' || byte == '$' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* Returns the end of the simple name at `p`, which may be empty. */
static const uint8_t *skip_simple_name(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    static const bool separators[256] = {['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    if (rule == NAMES_UNQUALIFIED) {
        while (p < end && !separators[*p])
            p++;
    } else {
        while (p < end && is_identifier_byte(*p))
            p++;
    }
    return p;
}

static bool starts_legally(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    return p < end && (rule == NAMES_UNQUALIFIED || *p < '0' || *p > '9');
}

/* Returns the end of the binary name at `p`, or null. */
static const uint8_t *skip_binary_name(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    if (!starts_legally(p, end, rule))
        return NULL;
    for (;;) {
        const uint8_t *after = skip_simple_name(p, end, rule);
        if (after == p)
            return NULL;
        if (after == end || *after != '/')
            return after;
        p = after + 1;
    }
}

/* Returns the end of the field type at `p`, or null. */
static const uint8_t *skip_field_type(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    const uint8_t *start = p;
    while (p < end && *p == '[')
        p++;
    if (p == end || p - start > MAX_ARRAY_DIMENSIONS)
        return NULL;
    switch (*p) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
    case TYPE_CHAR:
    case TYPE_SHORT:
    case TYPE_INT:
    case TYPE_LONG:
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return p + 1;
    case TYPE_REF:
        p = skip_binary_name(p + 1, end, rule);
        return p && p < end && *p == ';' ? p + 1 : NULL;
    default:
        return NULL;
    }
}

bool name_is_class(Span name, NameRule rule)
{
    if (name.length > 0 && name.bytes[0] == '[')
        return descriptor_is_field(name, rule);
    const uint8_t *end = name.bytes + name.length;
    return skip_binary_name(name.bytes, end, rule) == end;
}

bool name_is_field(Span name, NameRule rule)
{
    const uint8_t *end = name.bytes + name.length;
    return starts_legally(name.bytes, end, rule) && skip_simple_name(name.bytes, end, rule) == end;
}

bool name_is_method(Span name, NameRule rule)
{
    if (SPAN_IS(name, "<init>") || SPAN_IS(name, "<clinit>"))
        return true;
    return name_is_field(name, rule) && !memchr(name.bytes, '<', name.length) &&
           !memchr(name.bytes, '>', name.length);
}

bool descriptor_is_field(Span descriptor, NameRule rule)
{
    const uint8_t *end = descriptor.bytes + descriptor.length;
    return skip_field_type(descriptor.bytes, end, rule) == end;
}

int32_t descriptor_parameter_slots(Span descriptor, NameRule rule)
{
    const uint8_t *p = descriptor.bytes;
    const uint8_t *end = p + descriptor.length;
    if (p == end || *p++ != '(')
        return -1;
    int32_t slots = 0;
    while (p < end && *p != ')') {
        slots += *p == TYPE_LONG || *p == TYPE_DOUBLE ? 2 : 1;
        p = skip_field_type(p, end, rule);
        if (!p)
            return -1;
    }
    if (end - p < 2)
        return -1;
    p++;
    return (*p == TYPE_VOID ? p + 1 : skip_field_type(p, end, rule)) == end ? slots : -1;
}

bool descriptor_returns_void(Span descriptor)
{
    return descriptor.bytes[descriptor.length - 1] == TYPE_VOID;
}
