/* The crossing from native code into the VM, for JNI functions and the JVM_ entry points alike. */
#pragma once

#include <jni.h>

#include "runtime/objects/mirror.h"
#include "runtime/stacks/handle.h"

/* For the parameters that a JNI signature dictates and the function has no use for. */
#define JNI_UNUSED __attribute__((unused))

static inline Thread *jni_thread(JNIEnv *env)
{
    return (Thread *)((uint8_t *)env - offsetof(Thread, jni_env));
}

static inline JNIEnv *jni_env(Thread *t)
{
    return (JNIEnv *)&t->jni_env;
}

static inline Thread *jni_enter(JNIEnv *env)
{
    Thread *t = jni_thread(env);
    thread_leave_native(t);
    return t;
}

static inline void jni_leave(Thread **t)
{
    thread_enter_native(*t);
}

/* Declares `t`, which is running until the block ends. It opens no handle scope, since local references are
 * handles too: do the work in a function that has one, and pass its result to jni_local. */
#define JNI_ENTER(env) __attribute__((cleanup(jni_leave))) Thread *t = jni_enter(env)

/* A local, global or weak reference, or null. Does not collect. */
Ref jni_ref(Thread *t, jobject object);
static inline bool jni_is_local(jobject object)
{
    return likely(object && (uintptr_t)object % _Alignof(Ref) == 0);
}

/* In native state, without the cost of leaving it: what a local reference holds. Only primitives may be read
 * from the object, and they count only if jni_peek_held is true afterwards. */
static inline Ref jni_peek(jobject local)
{
    return __atomic_load_n((Ref *)local, __ATOMIC_RELAXED);
}

static inline bool jni_peek_held(JNIEnv *env)
{
    return likely(gc_is_undisturbed(&jni_thread(env)->mutator));
}

/* A new local reference; null for null. Does not collect. */
jobject jni_local(Thread *t, Ref ref);

/* `class` is not null. */
static inline Class *jni_class(Thread *t, jclass class)
{
    return mirror_class(jni_ref(t, class));
}
