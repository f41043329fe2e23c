/* hooks LIBJVM METHOD OPTION...: calls a static method of Hooked in a VM that has all of JNI's hooks. */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_OPTIONS = 8,
    HOOK_COUNT = 3,
    STATUS_ABORTED = 9,
};

__attribute__((format(printf, 2, 0))) static int print_hook(FILE *file, const char *format, va_list arguments)
{
    printf("<%s>", file == stdout ? "out" : "err");
    return vprintf(format, arguments);
}

static void exit_hook(int status)
{
    printf("exit hook: %d\n", status);
}

static void abort_hook(void)
{
    puts("abort hook");
    _exit(STATUS_ABORTED);
}

int main(int argc, char **argv)
{
    void *library = argc >= 3 && argc <= MAX_OPTIONS ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library)
        return 1;
    setvbuf(stdout, NULL, _IONBF, 0);
    JavaVMOption options[MAX_OPTIONS] = {
        {"vfprintf", print_hook}, {"exit", exit_hook}, {"abort", abort_hook}};
    for (int i = HOOK_COUNT; i < argc; i++)
        options[i].optionString = argv[i];
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    JavaVM *vm;
    JNIEnv *env;
    if (create(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10, argc, options}) != JNI_OK)
        return 2;
    jclass class = (*env)->FindClass(env, "Hooked");
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, argv[2], "()V"));
    return 0;
}
