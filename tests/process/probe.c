/* The native methods of NoMachineCode.java. */
#include <jni.h>
#include <sys/mman.h>

JNIEXPORT jboolean Java_NoMachineCode_canMapWritableCode(JNIEnv *env, jclass class)
{
    void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return page != MAP_FAILED && munmap(page, 1) == 0;
}

/* More arguments than there are registers for. */
JNIEXPORT jdouble Java_NoMachineCode_sum(JNIEnv *env, jclass class, jint a, jlong b, jint c, jlong d, jint e,
                                         jlong f, jint g, jfloat h, jdouble i)
{
    return (jdouble)(a + b + c + d + e + f + g) + h + i;
}

JNIEXPORT jint Java_NoMachineCode_callBack(JNIEnv *env, jclass class, jobject supplier)
{
    jmethodID get = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, supplier), "getAsInt", "()I");
    return get ? (*env)->CallIntMethod(env, supplier, get) : 0;
}
