#include "vm/process/system_text.h"

#include <string.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"

char *system_text_of(Thread *t, Ref string)
{
    HANDLE_SCOPE(t);
    Handle text = handle_new(t, string);
    if (!*text) {
        throw_null_pointer(t);
        return NULL;
    }
    Method *encode = KNOWN_METHOD(t, "sun/nio/fs/Util", "toBytes", "(Ljava/lang/String;)[B");
    Value bytes;
    if (!encode || !engine_invoke(t, encode, &(Value){.ref = *text}, &bytes))
        return NULL;
    Buffer copy = {0};
    buffer_append(&copy, array_data(bytes.ref), (size_t)array_length(bytes.ref));
    return copy.bytes;
}

Ref system_text_to_string(Thread *t, const char *text)
{
    Method *decode = KNOWN_METHOD(t, "sun/nio/fs/Util", "toString", "([B)Ljava/lang/String;");
    Value value = {.ref = decode ? array_from_bytes(t, text, (int32_t)strlen(text)) : REF_NULL};
    return value.ref && engine_invoke(t, decode, &value, &value) ? value.ref : REF_NULL;
}
