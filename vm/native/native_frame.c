#include "vm/native/native_frame.h"

#include <stdlib.h>

NativeFrame *native_frame_push(Thread *t, NativeFrameKind kind, Ref *base)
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
