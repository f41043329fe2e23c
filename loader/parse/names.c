#include "loader/parse/names.h"

#include <string.h>

#include "runtime/classes/pool.h"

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

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Whether every byte is between 1 and 127. Words may overlap, so that no loop runs over single bytes. */
static bool is_plain_text(Span text)
{
    uint64_t word = EACH_BYTE(1);
    uint64_t faults = 0;
    if (text.length >= 8) {
        for (size_t at = 0; at + 8 < text.length; at += 8) {
            memcpy(&word, text.bytes + at, 8);
            faults |= word | (word - EACH_BYTE(1));
        }
        memcpy(&word, text.bytes + text.length - 8, 8);
    } else if (text.length >= 4) {
        word = (uint64_t)read_u32(text.bytes) << 32 | read_u32(text.bytes + text.length - 4);
    } else if (text.length > 0) {
        word =
            word << 24 | text.bytes[0] << 16 | text.bytes[text.length / 2] << 8 | text.bytes[text.length - 1];
    }
    return ((faults | word | (word - EACH_BYTE(1))) & EACH_BYTE(0x80)) == 0;
}

bool utf8_is_valid(Span text, bool allow_overlong)
{
    if (is_plain_text(text))
        return true;
    size_t at = 0;
    while (at < text.length) {
        size_t length = utf8_character_length(text.bytes + at, text.length - at, allow_overlong);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

/* The bytes that cannot be part of a binary name, by each rule. Those beyond ASCII are all taken for letters.
 */
static const bool ends_unqualified[256] = {['.'] = true, [';'] = true, ['['] = true};
static const bool ends_identifiers[256] = {[0 ... '#'] = true,   ['%' ... '.'] = true, [':' ... '@'] = true,
                                           ['[' ... '^'] = true, ['`'] = true,         ['{' ... 0x7f] = true};

static const bool *stops_of(NameRule rule)
{
    return rule == NAMES_UNQUALIFIED ? ends_unqualified : ends_identifiers;
}

/* Returns the end of the simple name at `p`, which may be empty. */
static const uint8_t *skip_simple_name(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    const bool *stops = stops_of(rule);
    while (p < end && !stops[*p] && *p != '/')
        p++;
    return p;
}

static bool starts_legally(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    return p < end && (rule == NAMES_UNQUALIFIED || *p < '0' || *p > '9');
}

/* Returns the end of the binary name at `p`, or null. A slash takes no branch, since none could be predicted.
 */
static const uint8_t *skip_binary_name(const uint8_t *p, const uint8_t *end, NameRule rule)
{
    if (!starts_legally(p, end, rule))
        return NULL;
    const bool *stops = stops_of(rule);
    bool at_start = true;
    bool has_empty_part = false;
    for (; p < end && !stops[*p]; p++) {
        has_empty_part |= at_start & (*p == '/');
        at_start = *p == '/';
    }
    return has_empty_part || at_start ? NULL : p;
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
