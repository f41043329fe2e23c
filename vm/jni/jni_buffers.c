/* JNI: direct buffers. */
#include "runtime/objects/known.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/direct_buffer.h"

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
