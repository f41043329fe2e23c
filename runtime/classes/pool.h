/* A class's constant pool, under its original indexes. The parser has checked every index that the pool and
 * the known attributes hold, so these take a valid index of the right tag. Nothing here collects. */
#pragma once

#include <string.h>

#include "runtime/base/util.h"
#include "runtime/classes/class.h"

typedef enum {
    POOL_INVALID = 0, /* Index 0, and the second half of a long or double. */
    POOL_UTF8 = 1,
    POOL_INTEGER = 3,
    POOL_FLOAT = 4,
    POOL_LONG = 5,
    POOL_DOUBLE = 6,
    POOL_CLASS = 7,
    POOL_STRING = 8,
    POOL_FIELDREF = 9,
    POOL_METHODREF = 10,
    POOL_INTERFACE_METHODREF = 11,
    POOL_NAME_AND_TYPE = 12,
    POOL_METHOD_HANDLE = 15,
    POOL_METHOD_TYPE = 16,
    POOL_DYNAMIC = 17,
    POOL_INVOKE_DYNAMIC = 18,
} PoolTag;

typedef struct ConstantPool {
    const uint8_t *file;     /* The class file. */
    const uint32_t *offsets; /* Of each entry's tag byte in it; 0 for an invalid index. */
    /* What each entry came to, null until then: the Symbol of a Utf8, and otherwise whatever its resolver
     * keeps there. The first to be stored stays. vm/jdk/invoke resolves tags 15 to 18, and loader the others.
     */
    void *_Atomic *resolved;
    const uint8_t **_Atomic bootstrap_methods; /* pool_bootstrap_method's; null until asked for. */
    uint32_t count;
    bool mortal; /* It holds its symbols, and does not intern them. */
} ConstantPool;

/* The `_in` forms serve the parser, which has a pool before there is a class. */
static inline PoolTag pool_tag_in(const ConstantPool *pool, uint32_t index)
{
    return index < pool->count && pool->offsets[index] ? (PoolTag)pool->file[pool->offsets[index]]
                                                       : POOL_INVALID;
}

static inline const uint8_t *pool_entry_in(const ConstantPool *pool, uint32_t index)
{
    return pool->file + pool->offsets[index] + 1;
}

static inline Span pool_text_in(const ConstantPool *pool, uint32_t index)
{
    const uint8_t *entry = pool_entry_in(pool, index);
    return (Span){entry + 2, read_u16(entry)};
}

const Symbol *pool_symbol_in(const ConstantPool *pool, uint32_t index);
/* From its tag to its end. */
Span pool_whole_entry_in(const ConstantPool *pool, uint32_t index);
/* Accepts null. */
void pool_free(ConstantPool *pool);

static inline bool span_equals(Span span, const char *text, size_t length)
{
    return span.length == length && memcmp(span.bytes, text, length) == 0;
}

#define SPAN_IS(span, literal) span_equals(span, "" literal, sizeof(literal) - 1)

/* Any index is allowed here. */
static inline PoolTag pool_tag(const Class *class, uint32_t index)
{
    return pool_tag_in(class->pool, index);
}

/* The bytes after the tag. */
static inline const uint8_t *pool_entry(const Class *class, uint32_t index)
{
    return pool_entry_in(class->pool, index);
}

/* A Utf8 entry, which lives as long as the class. */
const Symbol *pool_symbol(const Class *class, uint32_t index);
/* The same text where it lies, not NUL-terminated. */
Span pool_text(const Class *class, uint32_t index);
/* The name in a Class entry. */
const Symbol *pool_class_name(const Class *class, uint32_t index);
/* An Integer, Float, Long or Double entry. */
Value pool_number(const Class *class, uint32_t index);
/* The same, given the address of its tag. */
Value pool_number_of(const uint8_t *whole_entry);

typedef struct {
    uint16_t owner; /* The index of a member's Class entry, or of a dynamic entry's bootstrap method. */
    const Symbol *name, *descriptor;
} PoolMember;

/* A Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry. */
PoolMember pool_member(const Class *class, uint32_t index);
/* The descriptor alone, interning nothing. */
Span pool_member_descriptor(const Class *class, uint32_t index);
/* An entry of the BootstrapMethods attribute, starting at bootstrap_method_ref. */
const uint8_t *pool_bootstrap_method(const Class *class, uint32_t bootstrap_index);
