/* A class's constant pool, under its original indexes. The parser has checked every index that the pool and
 * the known attributes hold, so these take a valid index of the right tag. Nothing here collects. */
#pragma once

#include "runtime/class.h"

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
     * keeps there. The first to be stored stays. vm/invoke resolves tags 15 to 18, and loader the others. */
    void *_Atomic *resolved;
    uint32_t count;
} ConstantPool;

/* Any index is allowed here. */
static inline PoolTag pool_tag(const Class *class, uint32_t index)
{
    const ConstantPool *pool = class->pool;
    return index < pool->count && pool->offsets[index] ? (PoolTag)pool->file[pool->offsets[index]]
                                                       : POOL_INVALID;
}

/* The bytes after the tag. */
static inline const uint8_t *pool_entry(const Class *class, uint32_t index)
{
    return class->pool->file + class->pool->offsets[index] + 1;
}

/* A Utf8 entry, interned at its first use. */
const Symbol *pool_symbol(const Class *class, uint32_t index);
/* The same text where it lies, not NUL-terminated. */
Span pool_text(const Class *class, uint32_t index);
/* The name in a Class entry. */
const Symbol *pool_class_name(const Class *class, uint32_t index);
/* An Integer, Float, Long or Double entry. */
Value pool_number(const Class *class, uint32_t index);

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
