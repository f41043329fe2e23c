/* A Java value as frames, arguments and results hold it. */
#pragma once

#include "gc/ref.h"

/* Every value takes one of these, long and double too. boolean, byte, char and short are widened to `i`.
 * The upper half of a 32-bit value means nothing. */
typedef union Value {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Ref ref;
} Value;

/* The first character of a descriptor, with arrays counted as TYPE_REF. */
typedef enum {
    TYPE_BOOLEAN = 'Z',
    TYPE_BYTE = 'B',
    TYPE_CHAR = 'C',
    TYPE_SHORT = 'S',
    TYPE_INT = 'I',
    TYPE_LONG = 'J',
    TYPE_FLOAT = 'F',
    TYPE_DOUBLE = 'D',
    TYPE_REF = 'L',
    TYPE_VOID = 'V',
} BasicType;

/* A method has at most this many arguments, counting the receiver and a call site's appendix. */
#define MAX_ARGUMENTS 257

/* log2 of the size of a field or element. */
static inline unsigned type_size_shift(BasicType type)
{
    if (type == TYPE_REF)
        return REF_SIZE_SHIFT;
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        return 0;
    case TYPE_CHAR:
    case TYPE_SHORT:
        return 1;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return 3;
    default:
        return 2;
    }
}

/* `descriptor` points at a well-formed field or return type. */
static inline BasicType descriptor_type(const char *descriptor)
{
    return *descriptor == '[' ? TYPE_REF : (BasicType)*descriptor;
}

/* Returns the end of that type. To walk parameters:
 * for (const char *p = descriptor + 1; *p != ')'; p = descriptor_skip(p)) */
static inline const char *descriptor_skip(const char *descriptor)
{
    while (*descriptor == '[')
        descriptor++;
    if (*descriptor == 'L')
        while (*descriptor != ';')
            descriptor++;
    return descriptor + 1;
}
