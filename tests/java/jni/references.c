#include <jni.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#define J(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static JavaVM *vm;
static jobject global, weak, main_class;
static sem_t gate;

JNIEXPORT jint JNI_OnLoad(JavaVM *loaded, void *reserved)
{
    vm = loaded;
    sem_init(&gate, 0, 0);
    return JNI_VERSION_1_8;
}

static void call(JNIEnv *env, jclass cls, const char *name)
{
    J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, name, "()V"));
    if (J(ExceptionCheck))
        J(FatalError, name);
}

JNIEXPORT void Java_Main_keep(JNIEnv *env, jclass cls, jobject a, jobject b)
{
    global = J(NewGlobalRef, a);
    weak = J(NewWeakGlobalRef, b);
}

JNIEXPORT jobject Java_Main_kept(JNIEnv *env, jclass cls, jboolean strong)
{
    return strong ? global : J(NewLocalRef, weak);
}

JNIEXPORT void Java_Main_release(JNIEnv *env, jclass cls)
{
    J(DeleteGlobalRef, global);
    J(DeleteWeakGlobalRef, weak);
}

JNIEXPORT jint Java_Main_locals(JNIEnv *env, jclass cls, jint count)
{
    jobject refs[count];
    J(EnsureLocalCapacity, count);
    for (int i = 0; i < count; i++) {
        J(PushLocalFrame, 2);
        J(NewByteArray, 20000); /* twice the heap in all, unless the frame frees it */
        refs[i] = J(PopLocalFrame, J(NewByteArray, i % 100));
    }
    call(env, cls, "collect");
    int intact = 0;
    for (int i = 0; i < count; i++)
        intact += J(GetArrayLength, refs[i]) == i % 100 && J(GetObjectRefType, refs[i]) == JNILocalRefType;
    return intact;
}

JNIEXPORT void Java_Main_elements(JNIEnv *env, jclass cls, jlongArray array, jboolean commit)
{
    jlong *p = J(GetLongArrayElements, array, NULL);
    call(env, cls, "collect");
    p[commit] += 100;
    if (commit)
        J(ReleaseLongArrayElements, array, p, JNI_COMMIT);
    J(ReleaseLongArrayElements, array, p, commit ? JNI_ABORT : 0);
}

JNIEXPORT void Java_Main_increment(JNIEnv *env, jclass cls, jintArray array, jint rounds)
{
    jsize n = J(GetArrayLength, array);
    jint *p = J(GetPrimitiveArrayCritical, array, NULL);
    for (int i = 0; i < rounds * n; i++)
        ((volatile jint *)p)[i % n]++;
    J(ReleasePrimitiveArrayCritical, array, p, 0);
}

JNIEXPORT jobject Java_Main_wrap(JNIEnv *env, jclass cls, jobject source)
{
    return J(NewDirectByteBuffer, (char *)J(GetDirectBufferAddress, source) + 2,
             J(GetDirectBufferCapacity, source) - 2);
}

JNIEXPORT jint Java_Main_block(JNIEnv *env, jclass cls, jintArray array)
{
    jint value;
    while (sem_wait(&gate) != 0)
        continue;
    J(GetIntArrayRegion, array, 1, 1, &value);
    return value;
}

JNIEXPORT void Java_Main_unblock(JNIEnv *env, jclass cls)
{
    sem_post(&gate);
}

static void *visitor(void *index)
{
    JNIEnv *env;
    char name[32];
    sprintf(name, "native-%ld", (long)index);
    JavaVMAttachArgs args = {JNI_VERSION_1_8, name, NULL};
    for (int round = 0; round < 2; round++) {
        if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED)
            return NULL;
        if (((long)index % 2 ? (*vm)->AttachCurrentThreadAsDaemon
                             : (*vm)->AttachCurrentThread)(vm, (void **)&env, &args))
            return NULL;
        call(env, main_class, "visit");
        J(MonitorEnter, main_class); /* detaching must release it */
        (*vm)->DetachCurrentThread(vm);
    }
    return vm;
}

JNIEXPORT jint Java_Main_attach(JNIEnv *env, jclass cls, jint count)
{
    pthread_t threads[count];
    int finished = 0;
    main_class = J(NewGlobalRef, cls);
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, visitor, (void *)i);
    for (int i = 0; i < count; i++) {
        void *result;
        pthread_join(threads[i], &result);
        finished += result != NULL;
    }
    return finished;
}
