/* embed LIBJVM OPTION...: hosts a VM through the invocation interface, on the process's first thread. */
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require((condition), #condition)

enum {
    MAX_OPTIONS = 8,
};

static JavaVM *vm;

static void require(int holds, const char *condition)
{
    if (!holds) {
        printf("failed: %s\n", condition);
        exit(1);
    }
}

static jclass embedded_class(JNIEnv *env)
{
    jclass class = (*env)->FindClass(env, "Embedded");
    REQUIRE(class != NULL);
    return class;
}

static void greet(JNIEnv *env, const char *name)
{
    jclass class = embedded_class(env);
    jmethodID method =
        (*env)->GetStaticMethodID(env, class, "greet", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring reply = (*env)->CallStaticObjectMethod(env, class, method, (*env)->NewStringUTF(env, name));
    REQUIRE(!(*env)->ExceptionCheck(env));
    const char *text = (*env)->GetStringUTFChars(env, reply, NULL);
    puts(text);
    (*env)->ReleaseStringUTFChars(env, reply, text);
}

static void overflow_stack(JNIEnv *env)
{
    jclass class = embedded_class(env);
    (*env)->CallStaticIntMethod(env, class, (*env)->GetStaticMethodID(env, class, "recurse", "(I)I"), 0);
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    REQUIRE(thrown != NULL);
    (*env)->ExceptionClear(env);
    REQUIRE((*env)->IsInstanceOf(env, thrown, (*env)->FindClass(env, "java/lang/StackOverflowError")));
}

static void *visit_from_other_thread(void *thread_name)
{
    JNIEnv *env;
    REQUIRE((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_EDETACHED);
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_10, .name = thread_name};
    REQUIRE((*vm)->AttachCurrentThread(vm, (void **)&env, &arguments) == JNI_OK);
    greet(env, "guest");
    overflow_stack(env);
    REQUIRE((*vm)->DetachCurrentThread(vm) == JNI_OK);
    REQUIRE((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_EDETACHED);
    return NULL;
}

int main(int argc, char **argv)
{
    REQUIRE(argc >= 2 && argc - 2 <= MAX_OPTIONS);
    setvbuf(stdout, NULL, _IOLBF, 0);
    void *library = dlopen(argv[1], RTLD_NOW);
    require(library != NULL, dlerror());
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    __typeof__(JNI_GetCreatedJavaVMs) *get_created = dlsym(library, "JNI_GetCreatedJavaVMs");
    REQUIRE(create && get_created);

    JavaVM *found;
    jsize count;
    REQUIRE(get_created(&found, 1, &count) == JNI_OK && count == 0);
    JavaVMOption options[MAX_OPTIONS];
    for (int i = 2; i < argc; i++)
        options[i - 2] = (JavaVMOption){.optionString = argv[i]};
    JavaVMInitArgs arguments = {JNI_VERSION_10, argc - 2, options, .ignoreUnrecognized = JNI_TRUE};
    JNIEnv *env, *second_env;
    REQUIRE(create(&vm, (void **)&env, &arguments) == JNI_OK);
    REQUIRE(get_created(&found, 1, &count) == JNI_OK && count == 1 && found == vm);

    greet(env, "host");
    overflow_stack(env);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, visit_from_other_thread, "visitor") == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
    REQUIRE(create(&found, (void **)&second_env, &arguments) == JNI_EEXIST);

    jclass class = embedded_class(env);
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "leaveWorkBehind", "()V"));
    REQUIRE((*vm)->DestroyJavaVM(vm) == JNI_OK);
    puts("destroyed");
    return 0;
}
