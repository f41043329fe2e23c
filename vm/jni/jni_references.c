/* JNI: making and deleting references, and local frames. */
#include "gc/gc.h"
#include "runtime/objects/exception.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/jobject.h"
#include "vm/native/native_frame.h"

/* References are made as they are needed, so a promise of room costs nothing. A wild one is refused. */
#define MAX_PROMISED_REFERENCES (1 << 22)

Ref jni_require(Thread *t, jobject object)
{
    Ref ref = jni_ref(t, object);
    if (unlikely(!ref))
        throw_null_pointer(t);
    return ref;
}

jint jni_EnsureLocalCapacity(JNIEnv *env, jint capacity)
{
    if (capacity >= 0 && capacity <= MAX_PROMISED_REFERENCES)
        return JNI_OK;
    if (capacity >= 0) {
        JNI_ENTER_THROWING(env);
        throw_out_of_memory(t, "No room for that many JNI local references");
    }
    return JNI_ERR;
}

jint jni_PushLocalFrame(JNIEnv *env, jint capacity)
{
    Thread *t = jni_thread(env);
    jint status = jni_EnsureLocalCapacity(env, capacity);
    if (status == JNI_OK)
        native_frame_push(t, FRAME_PUSHED, t->handles.top);
    return status;
}

jobject jni_PopLocalFrame(JNIEnv *env, jobject result)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, result);
    NativeFrame *frame = t->native_stack.top;
    if (frame && frame->kind == FRAME_PUSHED)
        native_frames_unwind(t, frame->previous);
    return jni_local(t, ref);
}

jobject jni_NewLocalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    return jni_local(t, jni_ref(t, object));
}

void jni_DeleteLocalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    /* Arguments and mirrors lie outside the handle stack, and stay as they are. */
    Ref *entry = (Ref *)object;
    if (!handle_stack_holds(&t->handles, entry) || !*entry)
        return;
    *entry = REF_NULL;
    NativeFrame *frame = t->native_stack.top;
    if (!frame)
        frame = native_frame_push(t, FRAME_OF_THREAD, t->handles.first->entries);
    if (handle_stack_depth(&t->handles, entry) < handle_stack_depth(&t->handles, frame->base))
        return;
    if (entry + 1 == t->handles.top)
        t->handles.top = entry;
    else
        VECTOR_PUSH(&frame->deleted, entry);
}

jobject jni_NewGlobalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, object);
    return ref ? jobject_tagged(gc_root_new(&t->mutator, ref), JOBJECT_GLOBAL) : NULL;
}

void jni_DeleteGlobalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    if (jobject_tag(object) == JOBJECT_GLOBAL)
        gc_root_free(&t->mutator, jobject_root(object));
}

jweak jni_NewWeakGlobalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, object);
    return ref ? jobject_tagged(gc_weak_root_new(&t->mutator, ref), JOBJECT_WEAK) : NULL;
}

void jni_DeleteWeakGlobalRef(JNIEnv *env, jweak object)
{
    JNI_ENTER(env);
    if (jobject_tag(object) == JOBJECT_WEAK)
        gc_weak_root_free(&t->mutator, jobject_root(object));
}

/* Asking whether a weak reference is cleared must not keep its object alive. */
jboolean jni_IsSameObject(JNIEnv *env, jobject first, jobject second)
{
    JNI_ENTER(env);
    if (jobject_tag(first) == JOBJECT_WEAK)
        return gc_weak_refers_to(&t->mutator, jobject_root(first), jni_ref(t, second));
    if (jobject_tag(second) == JOBJECT_WEAK)
        return gc_weak_refers_to(&t->mutator, jobject_root(second), jni_ref(t, first));
    return jni_ref(t, first) == jni_ref(t, second);
}

jobjectRefType jni_GetObjectRefType(JNI_UNUSED JNIEnv *env, jobject object)
{
    static const jobjectRefType types[JOBJECT_TAG_MASK + 1] = {[JOBJECT_LOCAL] = JNILocalRefType,
                                                               [JOBJECT_GLOBAL] = JNIGlobalRefType,
                                                               [JOBJECT_WEAK] = JNIWeakGlobalRefType};
    return object ? types[jobject_tag(object)] : JNIInvalidRefType;
}
