/* The class-file parser. It finds the parts of a file and checks its format (JVMS 4.8), copies nothing, and
 * needs no thread. */
#pragma once

#include "runtime/classes/pool.h"

/* Each level includes those before it. */
typedef enum {
    CHECK_OUTLINE,   /* The version, and that the parts fill the file. For the JDK's and the VM's classes. */
    CHECK_STRUCTURE, /* All that the VM relies on to read the file safely: indexes, lengths, descriptors. */
    CHECK_RULES,     /* Modifiers and duplicates. */
    CHECK_NAMES,     /* The spelling of class and member names. */
} CheckLevel;

typedef struct {
    const char *name; /* For messages; may be null. */
    CheckLevel level;
    bool allow_preview;
    bool mortal; /* The class may be unloaded, and its names with it. */
} ParseOptions;

typedef struct ClassFile {
    ConstantPool *pool; /* The caller frees it with pool_free. */
    uint16_t major_version, minor_version;
    uint16_t access; /* Without the bits that mean nothing. */
    uint16_t this_index, super_index;
    uint16_t interface_count, field_count, method_count;
    const uint8_t *interfaces, *fields, *methods; /* The first of each. */
    const uint8_t *attributes;                    /* At attributes_count. */
} ClassFile;

typedef struct {
    const char *error_class; /* The LinkageError to throw, or null for success. */
    char *message;           /* The caller frees it. */
} ParseError;

/* `bytes` must outlive `*file`. On failure `*file` holds nothing to free. */
MUST_USE ParseError class_file_parse(ClassFile *file, Span bytes, const ParseOptions *parse_options);

/* A field_info or method_info. */
typedef struct {
    uint16_t access; /* Without the bits that mean nothing. */
    uint16_t name_index, descriptor_index;
    const uint8_t *attributes; /* At attributes_count. The next member follows the table. */
} MemberInfo;

MemberInfo class_file_field(const uint8_t *at);
MemberInfo class_file_method(const ClassFile *file, const uint8_t *at);

/* The name in a Class entry. */
static inline Span class_file_class_name(const ClassFile *file, uint32_t index)
{
    return pool_text_in(file->pool, read_u16(pool_entry_in(file->pool, index)));
}
