#include "vm/native/direct_buffer.h"

#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/handle.h"

Ref direct_buffer_new(Thread *t, void *address, int64_t capacity)
{
    if (capacity < 0 || capacity > INT32_MAX) {
        throw_new(t, "java/lang/IllegalArgumentException", "A direct buffer cannot have capacity %ld",
                  (long)capacity);
        return REF_NULL;
    }
    Method *constructor = release_prepare_upcall(t, UPCALL_NEW_DIRECT_BUFFER);
    if (!constructor)
        return REF_NULL;
    HANDLE_SCOPE(t);
    Handle buffer = handle_new(t, object_new(t, constructor->holder));
    Value arguments[] = {{.ref = *buffer}, {.bits = (uintptr_t)address}, {.bits = (uint64_t)capacity}};
    return *buffer && release_upcall(t, UPCALL_NEW_DIRECT_BUFFER, arguments, NULL) ? *buffer : REF_NULL;
}
