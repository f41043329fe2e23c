/* The parser's first pass, which every class takes: it finds the pool's entries and the file's parts. */
#include "loader/parse/class_file.h"

#include <stdio.h>
#include <stdlib.h>

#include "loader/parse/parser.h"
#include "runtime/objects/release.h"

#define CLASS_FILE_MAGIC 0xCAFEBABEU
#define FORMAT_ERROR "java/lang/ClassFormatError"

enum {
    HEADER_BYTES = 10, /* Up to the pool's first entry. */
    PREVIEW_MINOR_VERSION = 0xffff,
    POOL_MODULE = 19,
    POOL_PACKAGE = 20,
    CLASS_MODIFIERS = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC |
                      ACC_ANNOTATION | ACC_ENUM,
    FIELD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_VOLATILE |
                      ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED |
                       ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

static bool fail_with(Parser *parser, const char *error_class, char *message)
{
    parser->error = (ParseError){error_class, message};
    return false;
}

bool parser_fail(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char cause[1024];
    (void)vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    return fail_with(parser, FORMAT_ERROR, xasprintf("%s in class file %s", cause, parser->name));
}

static bool fail_truncated(Parser *parser)
{
    return fail_with(parser, FORMAT_ERROR, xstrdup("Truncated class file"));
}

/* Returns null, or why that version cannot run. */
static char *refuse_version(const char *name, unsigned major, unsigned minor, bool allow_preview)
{
    if (major < VERSION_JAVA_1)
        return xasprintf("%s (class file version %u.%u) was compiled with an invalid major version", name,
                         major, minor);
    if (major > release.class_version)
        return xasprintf(
            "%s has been compiled by a more recent version of the Java Runtime (class file version "
            "%u.%u), this version of the Java Runtime only recognizes class file versions up to %u.0",
            name, major, minor, release.class_version);
    if (major < VERSION_JAVA_12 || minor == 0)
        return NULL;
    if (minor != PREVIEW_MINOR_VERSION)
        return xasprintf("%s (class file version %u.%u) was compiled with an invalid non-zero minor version",
                         name, major, minor);
    if (major != release.class_version)
        return xasprintf(
            "%s (class file version %u.%u) was compiled with preview features that are unsupported. "
            "This version of the Java Runtime only recognizes preview features for class file "
            "version %u.%u",
            name, major, minor, release.class_version, minor);
    return allow_preview
               ? NULL
               : xasprintf("Preview features are not enabled for %s (class file version %u.%u). Try "
                           "running with '--enable-preview'",
                           name, major, minor);
}

static bool read_header(Parser *parser, Span bytes, bool allow_preview)
{
    if (bytes.length < HEADER_BYTES)
        return fail_truncated(parser);
    if (read_u32(bytes.bytes) != CLASS_FILE_MAGIC)
        return parser_fail(parser, "Incompatible magic value %u", read_u32(bytes.bytes));
    ClassFile *file = parser->file;
    file->minor_version = read_u16(bytes.bytes + 4);
    file->major_version = read_u16(bytes.bytes + 6);
    char *refusal = refuse_version(parser->name, file->major_version, file->minor_version, allow_preview);
    return !refusal || fail_with(parser, "java/lang/UnsupportedClassVersionError", refusal);
}

/* Returns what follows the pool, or null. */
static const uint8_t *read_pool(Parser *parser, Span bytes)
{
    /* With the tag, and without the text of a Utf8. */
    static const uint8_t entry_bytes[256] = {
        [POOL_UTF8] = 3,           [POOL_INTEGER] = 5,
        [POOL_FLOAT] = 5,          [POOL_LONG] = 9,
        [POOL_DOUBLE] = 9,         [POOL_CLASS] = 3,
        [POOL_STRING] = 3,         [POOL_FIELDREF] = 5,
        [POOL_METHODREF] = 5,      [POOL_INTERFACE_METHODREF] = 5,
        [POOL_NAME_AND_TYPE] = 5,  [POOL_METHOD_HANDLE] = 4,
        [POOL_METHOD_TYPE] = 3,    [POOL_DYNAMIC] = 5,
        [POOL_INVOKE_DYNAMIC] = 5, [POOL_MODULE] = 3,
        [POOL_PACKAGE] = 3,
    };
    uint32_t count = read_u16(bytes.bytes + 8);
    ConstantPool *pool = xcalloc(1, sizeof(ConstantPool) + count * (sizeof(void *) + sizeof(uint32_t)));
    pool->resolved = (void *_Atomic *)(pool + 1);
    uint32_t *offsets = (uint32_t *)(pool->resolved + count);
    pool->offsets = offsets;
    pool->file = bytes.bytes;
    pool->count = count;
    parser->pool = parser->file->pool = pool;

    size_t at = HEADER_BYTES;
    uint32_t index = 1;
    for (; index < count && at + 3 <= bytes.length; index++) {
        uint8_t tag = bytes.bytes[at];
        if (unlikely(entry_bytes[tag] == 0)) {
            parser_fail(parser, "Unknown constant tag %u", tag);
            return NULL;
        }
        offsets[index] = (uint32_t)at;
        at += entry_bytes[tag] + (tag == POOL_UTF8 ? read_u16(bytes.bytes + at + 1) : 0U);
        index += tag == POOL_LONG || tag == POOL_DOUBLE;
    }
    if (index > count)
        parser_fail(parser, "Illegal constant pool size %u", count);
    else if (index < count || at > bytes.length)
        fail_truncated(parser);
    return parser->error.error_class ? NULL : bytes.bytes + at;
}

const uint8_t *parser_skip_attributes(const uint8_t *attributes, const uint8_t *end)
{
    if (end - attributes < 2)
        return NULL;
    const uint8_t *p = attributes + 2;
    for (uint32_t count = read_u16(attributes); count > 0; count--) {
        if (end - p < 6 || read_u32(p + 2) > end - p - 6)
            return NULL;
        p += 6 + (size_t)read_u32(p + 2);
    }
    return p;
}

/* Reads the count at `p` and returns what follows that many members, or null. */
static const uint8_t *skip_members(const uint8_t *p, const uint8_t *end, uint16_t *count,
                                   const uint8_t **first)
{
    if (!p || end - p < 2)
        return NULL;
    *count = read_u16(p);
    p += 2;
    *first = p;
    for (uint32_t i = 0; p && i < *count; i++)
        p = end - p < 6 ? NULL : parser_skip_attributes(p + 6, end);
    return p;
}

static bool read_parts(Parser *parser, const uint8_t *p)
{
    ClassFile *file = parser->file;
    if (parser->end - p < 8)
        return fail_truncated(parser);
    if ((read_u16(p) & ACC_MODULE) && file->major_version >= VERSION_JAVA_9)
        return fail_with(parser, "java/lang/NoClassDefFoundError",
                         xasprintf("%s is not a class because access_flag ACC_MODULE is set", parser->name));
    file->access = read_u16(p) & CLASS_MODIFIERS;
    if ((file->access & ACC_INTERFACE) && file->major_version < VERSION_JAVA_6)
        file->access |= ACC_ABSTRACT;
    file->this_index = read_u16(p + 2);
    file->super_index = read_u16(p + 4);
    file->interface_count = read_u16(p + 6);
    file->interfaces = p + 8;
    ptrdiff_t interfaces_bytes = (ptrdiff_t)file->interface_count * 2;
    if (parser->end - file->interfaces < interfaces_bytes)
        return fail_truncated(parser);

    p = skip_members(file->interfaces + interfaces_bytes, parser->end, &file->field_count, &file->fields);
    file->attributes = skip_members(p, parser->end, &file->method_count, &file->methods);
    p = file->attributes ? parser_skip_attributes(file->attributes, parser->end) : NULL;
    if (!p)
        return fail_truncated(parser);
    return p == parser->end || fail_with(parser, FORMAT_ERROR,
                                         xasprintf("Extra bytes at the end of class file %s", parser->name));
}

static bool parse(Parser *parser, Span bytes, const ParseOptions *parse_options)
{
    if (!read_header(parser, bytes, parse_options->allow_preview))
        return false;
    const uint8_t *after_pool = read_pool(parser, bytes);
    parser->file->pool->mortal = parse_options->mortal;
    if (!after_pool || !read_parts(parser, after_pool))
        return false;
    if (parser->level == CHECK_OUTLINE)
        return true;
    parser->facts = xcalloc(parser->pool->count, sizeof(TextFacts));
    return check_pool(parser) && check_class(parser);
}

ParseError class_file_parse(ClassFile *file, Span bytes, const ParseOptions *parse_options)
{
    *file = (ClassFile){0};
    Parser parser = {
        .file = file,
        .end = bytes.length > 0 ? bytes.bytes + bytes.length : NULL,
        .level = parse_options->level,
        .name = parse_options->name ? parse_options->name : "<Unknown>",
    };
    if (!parse(&parser, bytes, parse_options)) {
        pool_free(file->pool);
        file->pool = NULL;
    }
    free(parser.facts);
    return parser.error;
}

static MemberInfo read_member(const uint8_t *at, uint16_t modifiers)
{
    return (MemberInfo){read_u16(at) & modifiers, read_u16(at + 2), read_u16(at + 4), at + 6};
}

MemberInfo class_file_field(const uint8_t *at)
{
    return read_member(at, FIELD_MODIFIERS);
}

MemberInfo class_file_method(const ClassFile *file, const uint8_t *at)
{
    MemberInfo method = read_member(at, METHOD_MODIFIERS);
    /* A class initialiser's other flags are ignored, and before Java 7 so is ACC_STATIC (JVMS 2.9.2). */
    if (pool_tag_in(file->pool, method.name_index) == POOL_UTF8 &&
        SPAN_IS(pool_text_in(file->pool, method.name_index), "<clinit>"))
        method.access = file->major_version < VERSION_JAVA_7 ? ACC_STATIC : method.access & ACC_STATIC;
    return method;
}
