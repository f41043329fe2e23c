/* JNI: the pending exception. */
#include <stdio.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "loader/construct/lookup.h"
#include "runtime/frames/backtrace.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "vm/jni/jni_functions.h"

RefSlot *jni_save_exception_slow(Thread *t)
{
    return gc_root_new(&t->mutator, exception_take(t));
}

void jni_restore_exception_slow(Thread *t, RefSlot *root)
{
    if (!t->exception)
        t->exception = gc_load(root);
    gc_root_free(&t->mutator, root);
}

jint jni_Throw(JNIEnv *env, jthrowable throwable)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, throwable);
    if (!ref)
        return JNI_ERR;
    t->exception = ref;
    return JNI_OK;
}

jint jni_ThrowNew(JNIEnv *env, jclass class, const char *message)
{
    JNI_ENTER_THROWING(env);
    throw_class(t, jni_class(t, class), message);
    return JNI_OK;
}

/* The collector may be renaming the exception, but never to or from null. */
jboolean jni_ExceptionCheck(JNIEnv *env)
{
    return __atomic_load_n(&jni_thread(env)->exception, __ATOMIC_RELAXED) != REF_NULL;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env)
{
    if (!jni_ExceptionCheck(env))
        return NULL;
    JNI_ENTER(env);
    return jni_local(t, t->exception);
}

void jni_ExceptionClear(JNIEnv *env)
{
    JNI_ENTER(env);
    t->exception = REF_NULL;
}

static bool print_stack_trace(Thread *t, Handle exception)
{
    Method *declared = KNOWN_METHOD(t, "java/lang/Throwable", "printStackTrace", "()V");
    Method *print = declared ? select_method(t, object_class(*exception), declared) : NULL;
    return print && engine_invoke(t, print, &(Value){.ref = *exception}, NULL);
}

void jni_ExceptionDescribe(JNIEnv *env)
{
    JNI_ENTER(env);
    if (!t->exception)
        return;
    HANDLE_SCOPE(t);
    Handle exception = handle_new(t, exception_take(t));
    Ref name = t->object ? object_get_ref(t->object, KNOWN_OFFSET("java/lang/Thread", "name")) : REF_NULL;
    AUTO_FREE char *text = name ? string_to_utf8(name) : NULL;
    fprintf(stderr, "Exception in thread \"%s\" ", text ? text : "");
    if (!print_stack_trace(t, exception)) {
        t->exception = REF_NULL;
        exception_print(*exception);
    }
}

void jni_FatalError(JNIEnv *env, const char *message)
{
    Thread *t = jni_enter(env);
    fprintf(stderr, "FATAL ERROR in native method: %s\n", message);
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);)
        fprintf(stderr, "\tat %s.%s\n", class_external_name(walk.method->holder), walk.method->name->text);
    abort();
}
