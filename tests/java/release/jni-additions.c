#include <jni.h>

/* By their places in the table, since the jni.h at hand may be older. */
enum {
    IS_VIRTUAL_THREAD = 234,
    GET_STRING_UTF_LENGTH_AS_LONG = 235,
};

#define FUNCTION(Result, env, slot) (((Result(*const *)(JNIEnv *, jobject)) * (env))[slot])

JNIEXPORT jint Java_Main_version(JNIEnv *env, jclass cls)
{
    return (*env)->GetVersion(env);
}

JNIEXPORT jboolean Java_Main_supports(JNIEnv *env, jclass cls, jint version)
{
    JavaVM *vm;
    void *other;
    (*env)->GetJavaVM(env, &vm);
    return (*vm)->GetEnv(vm, &other, version) == JNI_OK;
}

JNIEXPORT jboolean Java_Main_isVirtual(JNIEnv *env, jclass cls, jobject object)
{
    return FUNCTION(jboolean, env, IS_VIRTUAL_THREAD)(env, object);
}

JNIEXPORT jlong Java_Main_utfLength(JNIEnv *env, jclass cls, jstring text)
{
    return FUNCTION(jlong, env, GET_STRING_UTF_LENGTH_AS_LONG)(env, text);
}
