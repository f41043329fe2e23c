/* The functions of the JNI table. Each is named jni_ plus its name in the JNI specification, and takes its
 * type from jni.h. A jmethodID is a Method pointer and a jfieldID is a Field pointer. */
#pragma once

#include "vm/native/env.h"

/* What a JNIEnv points at: the table of the newest release, which only extends those before it. It may be
 * changed until a thread is attached. */
struct JNINativeInterface_ *jni_function_table(void);

/* X(Name, C type, BasicType, member of Value) */
#define JNI_PRIMITIVE_TYPES(X)            \
    X(Boolean, jboolean, TYPE_BOOLEAN, i) \
    X(Byte, jbyte, TYPE_BYTE, i)          \
    X(Char, jchar, TYPE_CHAR, i)          \
    X(Short, jshort, TYPE_SHORT, i)       \
    X(Int, jint, TYPE_INT, i)             \
    X(Long, jlong, TYPE_LONG, j)          \
    X(Float, jfloat, TYPE_FLOAT, f)       \
    X(Double, jdouble, TYPE_DOUBLE, d)

/* clang-format off */
#define JNI_CALL_FORMS(X, name) X(name) X(name##V) X(name##A)

#define JNI_CALL_FUNCTIONS(X, Name)                 \
    JNI_CALL_FORMS(X, Call##Name##Method)           \
    JNI_CALL_FORMS(X, CallNonvirtual##Name##Method) \
    JNI_CALL_FORMS(X, CallStatic##Name##Method)

#define JNI_FIELD_FUNCTIONS(X, Name) \
    X(Get##Name##Field) X(Set##Name##Field) X(GetStatic##Name##Field) X(SetStatic##Name##Field)

#define JNI_PRIMITIVE_FUNCTIONS(X, Name)                                            \
    JNI_CALL_FUNCTIONS(X, Name) JNI_FIELD_FUNCTIONS(X, Name)                        \
    X(New##Name##Array) X(Get##Name##ArrayElements) X(Release##Name##ArrayElements) \
    X(Get##Name##ArrayRegion) X(Set##Name##ArrayRegion)

#define JNI_FUNCTIONS(X)                                                                                 \
    X(GetVersion) X(GetJavaVM) X(RegisterNatives) X(UnregisterNatives)                                   \
    X(DefineClass) X(FindClass) X(GetSuperclass) X(IsAssignableFrom) X(GetModule)                        \
    X(GetMethodID) X(GetStaticMethodID) X(GetFieldID) X(GetStaticFieldID)                                \
    X(FromReflectedMethod) X(FromReflectedField) X(ToReflectedMethod) X(ToReflectedField)                \
    X(Throw) X(ThrowNew) X(ExceptionOccurred) X(ExceptionCheck) X(ExceptionDescribe) X(ExceptionClear)   \
    X(FatalError)                                                                                        \
    X(PushLocalFrame) X(PopLocalFrame) X(EnsureLocalCapacity) X(NewLocalRef) X(DeleteLocalRef)           \
    X(NewGlobalRef) X(DeleteGlobalRef) X(NewWeakGlobalRef) X(DeleteWeakGlobalRef)                        \
    X(IsSameObject) X(GetObjectRefType)                                                                  \
    X(AllocObject) JNI_CALL_FORMS(X, NewObject) X(GetObjectClass) X(IsInstanceOf)                        \
    X(MonitorEnter) X(MonitorExit)                                                                       \
    X(NewString) X(GetStringLength) X(GetStringChars) X(ReleaseStringChars) X(GetStringRegion)           \
    X(NewStringUTF) X(GetStringUTFLength) X(GetStringUTFChars) X(ReleaseStringUTFChars)                  \
    X(GetStringUTFRegion) X(GetStringCritical) X(ReleaseStringCritical)                                  \
    X(GetArrayLength) X(NewObjectArray) X(GetObjectArrayElement) X(SetObjectArrayElement)                \
    X(GetPrimitiveArrayCritical) X(ReleasePrimitiveArrayCritical)                                        \
    X(NewDirectByteBuffer) X(GetDirectBufferAddress) X(GetDirectBufferCapacity)                          \
    JNI_CALL_FUNCTIONS(X, Void) JNI_CALL_FUNCTIONS(X, Object) JNI_FIELD_FUNCTIONS(X, Object)             \
    JNI_PRIMITIVE_FUNCTIONS(X, Boolean) JNI_PRIMITIVE_FUNCTIONS(X, Byte) JNI_PRIMITIVE_FUNCTIONS(X, Char) \
    JNI_PRIMITIVE_FUNCTIONS(X, Short) JNI_PRIMITIVE_FUNCTIONS(X, Int) JNI_PRIMITIVE_FUNCTIONS(X, Long)   \
    JNI_PRIMITIVE_FUNCTIONS(X, Float) JNI_PRIMITIVE_FUNCTIONS(X, Double)
/* clang-format on */

#define JNI_DECLARE(name) __typeof__(*jni_function_table()->name) jni_##name;
JNI_FUNCTIONS(JNI_DECLARE)
#undef JNI_DECLARE

/* These follow GetModule in the table, and the jni.h that Weft is built with may lack them. */
jboolean jni_IsVirtualThread(JNIEnv *env, jobject object);
jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string);

typedef struct {
    Thread *thread;
    RefSlot *root; /* Null if no exception was pending. */
} SavedException;

RefSlot *jni_save_exception_slow(Thread *t) COLD;
void jni_restore_exception_slow(Thread *t, RefSlot *root) COLD;

static inline SavedException jni_save_exception(Thread *t)
{
    return (SavedException){t, unlikely(t->exception) ? jni_save_exception_slow(t) : NULL};
}

static inline void jni_restore_exception(SavedException *saved)
{
    if (unlikely(saved->root))
        jni_restore_exception_slow(saved->thread, saved->root);
}

/* JNI_ENTER for a function that can throw or run Java. Libraries call those with an exception pending,
 * though they should not: it is set aside, and comes back unless a new one takes its place. */
#define JNI_ENTER_THROWING(env) \
    JNI_ENTER(env);             \
    __attribute__((cleanup(jni_restore_exception), unused)) SavedException saved_ = jni_save_exception(t)

/* As jni_ref, but throws NullPointerException for null. Collects only then. */
MUST_USE Ref jni_require(Thread *t, jobject object);
/* Allocates an instance for native code, without running a constructor. */
MUST_USE Ref jni_instantiate(Thread *t, Class *class);
/* C memory for a copy that native code releases. Sets `*is_copy`, if given. Throws OutOfMemoryError. */
MUST_USE void *jni_allocate_copy(Thread *t, size_t size_bytes, jboolean *is_copy);
