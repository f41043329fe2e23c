/* The records of the native-method stack. Each owns the local references from its `base` up to the next
 * record's, or to the top of the handle stack. */
#pragma once

#include "runtime/base/util.h"
#include "runtime/stacks/thread.h"

typedef enum {
    FRAME_OF_METHOD, /* A running native method's, on the C stack. */
    FRAME_PUSHED,    /* From PushLocalFrame, on the C heap. */
    FRAME_OF_THREAD, /* For JNI calls outside any native method; on the C heap, made at the first need. */
} NativeFrameKind;

typedef struct NativeFrame {
    struct NativeFrame *previous;
    Method *method; /* The innermost native method, or null. */
    /* Null entries of this frame, to be used again. It is cleared with one store, which must not straddle
     * lines. */
    _Alignas(16) VECTOR(Ref *) deleted;
    Ref *base;
    NativeFrameKind kind;
    bool owes_inquiry; /* For -Xcheck:jni: C code has yet to ask whether an exception is pending. */
} NativeFrame;

/* Begins a frame on the C heap. */
NativeFrame *native_frame_push(Thread *t, NativeFrameKind kind, Ref *base);
/* Ends every frame above `keep`, which may be null, with its local references. */
void native_frames_unwind(Thread *t, NativeFrame *keep);

/* Around a call of a C function for `method`. */
static ALWAYS_INLINE void native_frame_begin(Thread *t, NativeFrame *frame, Method *method)
{
    *frame = (NativeFrame){.previous = t->native_stack.top, .method = method, .base = t->handles.top};
    t->native_stack.top = frame;
}

static ALWAYS_INLINE void native_frame_end(Thread *t, NativeFrame *frame)
{
    if (unlikely(t->native_stack.top != frame || frame->deleted.items))
        native_frames_unwind(t, frame->previous);
    t->native_stack.top = frame->previous;
    t->handles.top = frame->base;
}
