/* Local, global and weak global references.
 *
 * A jobject is the address of a root, with its kind in the two low bits. A local one is an entry of the
 * handle stack, an argument slot of a native method's frame, or a class's own record of its mirror. */
#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/objects/exception.h"
#include "vm/jni/functions.h"
#include "vm/native/native_frame.h"

enum {
    TAG_LOCAL = 0,
    TAG_GLOBAL = 1,
    TAG_WEAK = 2,
    TAG_MASK = 3,
};

/* References are made as they are needed, so a promise of room costs nothing. A wild one is refused. */
#define MAX_PROMISED_REFERENCES (1 << 22)

static unsigned tag_of(jobject object)
{
    return (uintptr_t)object & TAG_MASK;
}

static RefSlot *root_of(jobject object)
{
    return (RefSlot *)((char *)object - tag_of(object));
}

static jobject tagged(RefSlot *root, unsigned tag)
{
    return (jobject)((char *)root + tag);
}

Ref jni_ref(Thread *t, jobject object)
{
    if (likely(tag_of(object) == TAG_LOCAL))
        return object ? *(Ref *)object : REF_NULL;
    return tag_of(object) == TAG_GLOBAL ? gc_load(root_of(object))
                                        : gc_load_weak(&t->mutator, root_of(object));
}

Ref jni_require(Thread *t, jobject object)
{
    Ref ref = jni_ref(t, object);
    if (unlikely(!ref))
        throw_null_pointer(t);
    return ref;
}

jobject jni_local(Thread *t, Ref ref)
{
    if (!ref)
        return NULL;
    NativeFrame *frame = t->native_stack.top;
    if (!frame || !frame->deleted.count)
        return (jobject)handle_new(t, ref);
    Ref *entry = frame->deleted.items[--frame->deleted.count];
    *entry = ref;
    return (jobject)entry;
}

static NativeFrame *push_frame(Thread *t, NativeFrameKind kind, Ref *base)
{
    NativeFrame *previous = t->native_stack.top;
    NativeFrame *frame = xmalloc(sizeof *frame);
    *frame = (NativeFrame){.previous = previous, .method = previous ? previous->method : NULL, .kind = kind};
    frame->base = base;
    t->native_stack.top = frame;
    return frame;
}

void native_frames_unwind(Thread *t, NativeFrame *keep)
{
    while (t->native_stack.top != keep) {
        NativeFrame *frame = t->native_stack.top;
        t->native_stack.top = frame->previous;
        t->handles.top = frame->base;
        free(frame->deleted.items);
        if (frame->kind != FRAME_OF_METHOD)
            free(frame);
    }
}

void jni_release_frames(Thread *t)
{
    native_frames_unwind(t, NULL);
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
        push_frame(t, FRAME_PUSHED, t->handles.top);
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
        frame = push_frame(t, FRAME_OF_THREAD, t->handles.first->entries);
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
    return ref ? tagged(gc_root_new(&t->mutator, ref), TAG_GLOBAL) : NULL;
}

void jni_DeleteGlobalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    if (tag_of(object) == TAG_GLOBAL)
        gc_root_free(&t->mutator, root_of(object));
}

jweak jni_NewWeakGlobalRef(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, object);
    return ref ? tagged(gc_weak_root_new(&t->mutator, ref), TAG_WEAK) : NULL;
}

void jni_DeleteWeakGlobalRef(JNIEnv *env, jweak object)
{
    JNI_ENTER(env);
    if (tag_of(object) == TAG_WEAK)
        gc_weak_root_free(&t->mutator, root_of(object));
}

/* Asking whether a weak reference is cleared must not keep its object alive. */
jboolean jni_IsSameObject(JNIEnv *env, jobject first, jobject second)
{
    JNI_ENTER(env);
    if (tag_of(first) == TAG_WEAK)
        return gc_weak_refers_to(&t->mutator, root_of(first), jni_ref(t, second));
    if (tag_of(second) == TAG_WEAK)
        return gc_weak_refers_to(&t->mutator, root_of(second), jni_ref(t, first));
    return jni_ref(t, first) == jni_ref(t, second);
}

jobjectRefType jni_GetObjectRefType(JNI_UNUSED JNIEnv *env, jobject object)
{
    static const jobjectRefType types[TAG_MASK + 1] = {
        [TAG_LOCAL] = JNILocalRefType, [TAG_GLOBAL] = JNIGlobalRefType, [TAG_WEAK] = JNIWeakGlobalRefType};
    return object ? types[tag_of(object)] : JNIInvalidRefType;
}
