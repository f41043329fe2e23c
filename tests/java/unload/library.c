#include <jni.h>
#include <stdio.h>

JNIEXPORT jint Java_Main_00024Native_count(JNIEnv *env, jclass cls)
{
    static jint calls;
    return ++calls;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved)
{
    puts("JNI_OnUnload");
    (void)fflush(stdout);
}
