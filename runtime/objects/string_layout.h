/* How a java.lang.String holds its text. */
#pragma once

#include "runtime/objects/known.h"
#include "runtime/objects/object.h"

typedef enum {
    CODER_LATIN1,
    CODER_UTF16, /* In the machine's byte order. */
} StringCoder;

#define STRING_VALUE_OFFSET KNOWN_OFFSET("java/lang/String", "value")
#define STRING_CODER_OFFSET KNOWN_OFFSET("java/lang/String", "coder")

/* Its byte[]. That is null in a blank string, one whose constructor never ran: Unsafe.allocateInstance, JNI's
 * AllocObject and serialization libraries make them. */
static inline Ref string_value(Ref string)
{
    return object_get_ref(string, STRING_VALUE_OFFSET);
}

/* Also log2 of the bytes in each char. */
static inline StringCoder string_coder(Ref string)
{
    return __atomic_load_n((uint8_t *)object_at(string, STRING_CODER_OFFSET), __ATOMIC_RELAXED);
}
