/* Hosts Weft in a C program, and calls Java from it. With a home from `weft --create-home`:
 *
 *     cc embed.c -o embed -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" \
 *         -L"$JAVA_HOME/lib/server" -Wl,-rpath,"$JAVA_HOME/lib/server" -ljvm
 *     ./embed java.vm.name java.home
 */
#include <jni.h>
#include <stdbool.h>
#include <stdio.h>

/* Prints System.getProperty(key). Returns false with an exception pending. */
static bool print_property(JNIEnv *env, const char *key)
{
    jclass system = (*env)->FindClass(env, "java/lang/System");
    if (!system)
        return false;
    jmethodID get =
        (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring name = get ? (*env)->NewStringUTF(env, key) : NULL;
    if (!name)
        return false;
    jstring value = (*env)->CallStaticObjectMethod(env, system, get, name);
    if ((*env)->ExceptionCheck(env))
        return false;
    if (!value) {
        printf("%s is not set\n", key);
        return true;
    }
    const char *text = (*env)->GetStringUTFChars(env, value, NULL);
    if (!text)
        return false;
    printf("%s = %s\n", key, text);
    (*env)->ReleaseStringUTFChars(env, value, text);
    return true;
}

int main(int argc, char **argv)
{
    JavaVMOption options[] = {{.optionString = "-Xmx64m"}, {.optionString = "-Djava.class.path=."}};
    JavaVMInitArgs arguments = {
        .version = JNI_VERSION_10, .nOptions = sizeof options / sizeof *options, .options = options};
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &arguments) != JNI_OK)
        return 1; /* The VM has said why. */

    bool succeeded = true;
    for (int i = 1; succeeded && i < argc; i++) {
        /* The frame releases the local references that the call makes. */
        succeeded = (*env)->PushLocalFrame(env, 4) == JNI_OK;
        if (succeeded) {
            succeeded = print_property(env, argv[i]);
            (*env)->PopLocalFrame(env, NULL);
        }
    }
    if (!succeeded)
        (*env)->ExceptionDescribe(env);
    /* Waits for threads that are not daemons, and runs the shutdown hooks. */
    return (*vm)->DestroyJavaVM(vm) == JNI_OK && succeeded ? 0 : 1;
}
