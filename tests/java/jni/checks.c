#include <jni.h>
#include <pthread.h>
#include <string.h>

#define J(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static void *use_without_attaching(void *argument)
{
    JNIEnv *env = argument;
    J(GetVersion);
    return NULL;
}

/* The last call needs no inquiry, since the method returns. */
static void behave(JNIEnv *env, jclass cls, jobject object, jintArray numbers)
{
    jint *elements = J(GetIntArrayElements, numbers, NULL);
    elements[3]++;
    J(ReleaseIntArrayElements, numbers, elements, JNI_COMMIT);
    J(ReleaseIntArrayElements, numbers, elements, JNI_ABORT);
    for (int i = 0; i < 2; i++) {
        jobject global = J(NewGlobalRef, object);
        J(CallVoidMethod, global, J(GetMethodID, cls, "takes", "(JFLjava/lang/Object;)V"), (jlong)1, 2.0,
          global);
        J(DeleteGlobalRef, global);
        J(ExceptionCheck);
    }
    J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, "quiet", "()V"));
}

static void misuse_references(JNIEnv *env, const char *name, jobject object)
{
    jobject local = J(NewLocalRef, object), global = J(NewGlobalRef, object);
    if (!strcmp(name, "deleted-local")) {
        J(DeleteLocalRef, local);
        J(GetObjectClass, local);
    } else if (!strcmp(name, "deleted-global")) {
        J(DeleteGlobalRef, global);
        J(GetObjectClass, global);
    } else if (!strcmp(name, "local-as-global")) {
        J(DeleteGlobalRef, local);
    } else if (!strcmp(name, "null-class")) {
        J(GetFieldID, NULL, "number", "I");
    } else if (!strcmp(name, "object-as-class")) {
        J(GetFieldID, object, "number", "I");
    } else if (!strcmp(name, "object-as-string")) {
        J(GetStringLength, object);
    } else if (!strcmp(name, "object-as-array")) {
        J(GetArrayLength, object);
    }
}

static void misuse_members(JNIEnv *env, const char *name, jclass cls, jobject object, jintArray numbers)
{
    jfieldID number = J(GetFieldID, cls, "number", "I"), count = J(GetStaticFieldID, cls, "count", "I");
    if (!strcmp(name, "field-type"))
        J(GetLongField, object, number);
    else if (!strcmp(name, "static-field"))
        J(GetIntField, object, count);
    else if (!strcmp(name, "instance-field"))
        J(GetStaticIntField, cls, number);
    else if (!strcmp(name, "receiver"))
        J(CallVoidMethod, numbers, J(GetMethodID, cls, "takes", "(JFLjava/lang/Object;)V"), (jlong)1, 2.0,
          NULL);
    else if (!strcmp(name, "not-throwable"))
        J(ThrowNew, cls, "");
}

static void misuse_arrays(JNIEnv *env, const char *name, jintArray numbers)
{
    if (!strcmp(name, "element-type")) {
        J(GetLongArrayElements, numbers, NULL);
    } else if (!strcmp(name, "overrun")) {
        jint *elements = J(GetIntArrayElements, numbers, NULL);
        elements[4] = 1;
        J(ReleaseIntArrayElements, numbers, elements, 0);
    } else if (!strcmp(name, "critical")) {
        void *elements = J(GetPrimitiveArrayCritical, numbers, NULL);
        J(GetArrayLength, numbers);
        J(ReleasePrimitiveArrayCritical, numbers, elements, 0);
    }
}

JNIEXPORT void Java_Main_mistake(JNIEnv *env, jclass cls, jstring which, jobject object, jintArray numbers)
{
    char name[32] = {0};
    const char *text = J(GetStringUTFChars, which, NULL);
    strncpy(name, text, sizeof name - 1);
    J(ReleaseStringUTFChars, which, text);
    misuse_references(env, name, object);
    misuse_members(env, name, cls, object, numbers);
    misuse_arrays(env, name, numbers);
    if (!strcmp(name, "none")) {
        behave(env, cls, object, numbers);
    } else if (!strcmp(name, "unasked") || !strcmp(name, "pending")) {
        J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, name[0] == 'u' ? "quiet" : "loud", "()V"));
        if (name[0] == 'p')
            J(ExceptionCheck);
        J(GetVersion);
    } else if (!strcmp(name, "other-thread")) {
        pthread_t thread;
        pthread_create(&thread, NULL, use_without_attaching, env);
        pthread_join(thread, NULL);
    }
}
