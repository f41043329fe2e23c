#include "vm/native/jobject.h"

#include "gc/gc.h"
#include "vm/native/native_frame.h"

Ref jni_ref(Thread *t, jobject object)
{
    if (likely(jobject_tag(object) == JOBJECT_LOCAL))
        return object ? *(Ref *)object : REF_NULL;
    return jobject_tag(object) == JOBJECT_GLOBAL ? gc_load(jobject_root(object))
                                                 : gc_load_weak(&t->mutator, jobject_root(object));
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
