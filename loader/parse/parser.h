/* What the parts of the class-file parser share. Each check returns false with the error recorded. */
#pragma once

#include "loader/parse/class_file.h"

/* What a Utf8 entry is used as. */
typedef enum {
    TEXT_CLASS_NAME = 1,
    TEXT_FIELD_NAME = 2,
    TEXT_METHOD_NAME = 4,
    TEXT_FIELD_DESCRIPTOR = 8,
    TEXT_METHOD_DESCRIPTOR = 16,
} TextUse;

/* What is known of a Utf8 entry, so that it is examined once however often it is used. */
typedef struct {
    uint8_t valid_uses;       /* TextUse */
    uint8_t attribute_rule;   /* A position among the known attributes plus one; 0 until looked up. */
    uint16_t parameter_slots; /* Of a method descriptor; saturates. */
} TextFacts;

typedef struct {
    ClassFile *file;
    const ConstantPool *pool;
    const uint8_t *end;
    CheckLevel level;
    const char *name; /* For messages. */
    ParseError error;
    TextFacts *facts;                /* By pool index. */
    uint32_t bootstrap_methods_used; /* One more than the highest that the pool names. */
} Parser;

/* What an attribute belongs to. */
typedef enum {
    OWNER_CLASS = 1,
    OWNER_FIELD = 2,
    OWNER_METHOD = 4,
    OWNER_CODE = 8,
    OWNER_RECORD_COMPONENT = 16,
} OwnerKind;

typedef struct {
    OwnerKind kind;
    MemberInfo member;                /* For a field or method. */
    uint32_t argument_slots;          /* For a method. */
    uint32_t code_length, max_locals; /* For code. */
} AttributeOwner;

/* A ClassFormatError, whose message goes on to name the class. */
bool parser_fail(Parser *parser, const char *format, ...) PRINTF_LIKE(2) COLD;
/* The end of the attribute table at `attributes`, or null if it runs past `end`. */
const uint8_t *parser_skip_attributes(const uint8_t *attributes, const uint8_t *end);

static inline bool parser_has(const Parser *parser, uint32_t index, PoolTag tag)
{
    return pool_tag_in(parser->pool, index) == tag;
}

static inline MUST_USE bool check_index(Parser *parser, uint32_t index, PoolTag tag)
{
    return parser_has(parser, index, tag) || parser_fail(parser, "Invalid constant pool index %u", index);
}

MUST_USE bool check_text_slow(Parser *parser, uint32_t index, TextUse use);

static inline MUST_USE bool check_text(Parser *parser, uint32_t index, TextUse use)
{
    return check_index(parser, index, POOL_UTF8) &&
           ((parser->facts[index].valid_uses & use) || check_text_slow(parser, index, use));
}

/* The name and descriptor of a method, and that the two agree. */
MUST_USE bool check_method_signature(Parser *parser, uint32_t name_index, uint32_t descriptor_index);
MUST_USE bool check_class_access(Parser *parser, uint16_t access);

MUST_USE bool check_pool(Parser *parser);
/* All that follows the pool. */
MUST_USE bool check_class(Parser *parser);
/* The table's lengths are checked already. Sets `*end` to what follows it. */
MUST_USE bool check_attributes(Parser *parser, const AttributeOwner *owner, const uint8_t *attributes,
                               const uint8_t **end);
