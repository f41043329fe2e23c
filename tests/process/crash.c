#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

static int *volatile nowhere;
static volatile int endless = 1;

/* NOLINTNEXTLINE(misc-no-recursion) */
static int descend(const volatile char *above)
{
    volatile char block[256] = {above[0]};
    return endless ? descend(block) + block[1] : 0;
}

static void *write_nowhere(void *unused)
{
    *nowhere = 1;
    return NULL;
}

JNIEXPORT void JNICALL Java_Crash_outer(JNIEnv *env, jclass class, jint how)
{
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "between", "(I)V"), how);
}

JNIEXPORT void JNICALL Java_Crash_inner(JNIEnv *env, jclass class, jint how)
{
    pthread_t thread;
    if (how == 0)
        write_nowhere(NULL);
    else if (how == 1)
        descend("");
    else if (how == 2)
        abort();
    else if (how == 3)
        endless = *(volatile int *)mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    else if (pthread_create(&thread, NULL, write_nowhere, NULL) == 0)
        pthread_join(thread, NULL);
}
