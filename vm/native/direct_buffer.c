/* JNI: direct buffers. */
#include "vm/native/direct_buffer.h"

#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "vm/jni/functions.h"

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

jobject jni_NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity)
{
    JNI_ENTER_THROWING(env);
    return jni_local(t, direct_buffer_new(t, address, capacity));
}

static bool is_direct_buffer(Ref object)
{
    const Class *direct = KNOWN_LOADED_CLASS("sun/nio/ch/DirectBuffer");
    const Class *buffer = KNOWN_LOADED_CLASS("java/nio/Buffer");
    return direct && buffer && object_is_instance(object, direct) && object_is_instance(object, buffer);
}

void *jni_GetDirectBufferAddress(JNIEnv *env, jobject buffer)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, buffer);
    return is_direct_buffer(ref) ? OBJECT_FIELD(void *, ref, KNOWN_OFFSET("java/nio/Buffer", "address"))
                                 : NULL;
}

jlong jni_GetDirectBufferCapacity(JNIEnv *env, jobject buffer)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, buffer);
    return is_direct_buffer(ref) ? OBJECT_FIELD(int32_t, ref, KNOWN_OFFSET("java/nio/Buffer", "capacity"))
                                 : -1;
}
