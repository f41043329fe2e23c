#include <jni.h>
#include <stdlib.h>

#define J(name, ...) (*env)->name(env, __VA_ARGS__)

JNIEXPORT jlong Java_Main_sumLeaked(JNIEnv *env, jclass cls, jobjectArray numbers, jint count)
{
    jobject *locals = malloc(count * sizeof(jobject));
    jsize length = J(GetArrayLength, numbers);
    for (jint i = 0; i < count; i++)
        locals[i] = J(GetObjectArrayElement, numbers, i % length);
    for (jsize i = 0; i < length; i++)
        J(SetObjectArrayElement, numbers, i, NULL);
    J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, "collect", "()V"));
    jfieldID value = J(GetFieldID, J(FindClass, "java/lang/Integer"), "value", "I");
    jlong sum = 0;
    for (jint i = 0; i < count; i++)
        sum += J(GetIntField, locals[i], value);
    free(locals);
    return sum;
}

/* At each depth of the stack of references in turn, so also wherever it passes from one block to the next. */
JNIEXPORT jint Java_Main_reuse(JNIEnv *env, jclass cls, jobject object, jint depth)
{
    jint wrong = 0;
    for (jint i = 0; i < depth; i++) {
        jobject outer = J(NewLocalRef, object), doomed = J(NewLocalRef, object);
        J(PushLocalFrame, 4);
        jobject first = J(NewLocalRef, cls), second = J(NewLocalRef, object);
        J(DeleteLocalRef, first);
        J(DeleteLocalRef, doomed);
        jobject third = J(NewLocalRef, cls);
        wrong += !J(IsSameObject, second, object) + !J(IsSameObject, third, cls);
        jobject result = J(PopLocalFrame, third);
        wrong += !J(IsSameObject, result, cls) + !J(IsSameObject, outer, object);
        J(DeleteLocalRef, result);
        if (i % 7 == 0)
            J(NewLocalRef, object);
    }
    return wrong;
}

JNIEXPORT jboolean Java_Main_ensure(JNIEnv *env, jclass cls, jint capacity)
{
    return J(EnsureLocalCapacity, capacity) == JNI_OK;
}
