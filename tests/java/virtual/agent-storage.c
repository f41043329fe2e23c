#include <jvmti.h>

static jvmtiEnv *environments[2];

JNIEXPORT void Java_Main_createEnvironments(JNIEnv *env, jclass cls)
{
    JavaVM *vm;
    (*env)->GetJavaVM(env, &vm);
    for (int i = 0; i < 2; i++)
        (*vm)->GetEnv(vm, (void **)&environments[i], JVMTI_VERSION_1_2);
}

JNIEXPORT jthread Java_Main_current(JNIEnv *env, jclass cls)
{
    jthread thread = NULL;
    (*environments[0])->GetCurrentThread(environments[0], &thread);
    return thread;
}

JNIEXPORT jlong Java_Main_get(JNIEnv *env, jclass cls, jint index, jthread thread)
{
    void *data = &data;
    (*environments[index])->GetThreadLocalStorage(environments[index], thread, &data);
    return (jlong)data;
}

JNIEXPORT void Java_Main_set(JNIEnv *env, jclass cls, jint index, jthread thread, jlong value)
{
    (*environments[index])->SetThreadLocalStorage(environments[index], thread, (void *)value);
}
