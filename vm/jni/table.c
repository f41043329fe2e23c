/* The JNI function table, and the functions that describe the VM itself. */
#include "vm/jni/functions.h"

bool jni_version_is_supported(jint version)
{
    switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10:
        return true;
    default:
        return false;
    }
}

jint jni_GetVersion(JNI_UNUSED JNIEnv *env)
{
    return JNI_VERSION_10;
}

jint jni_GetJavaVM(JNI_UNUSED JNIEnv *env, JavaVM **vm)
{
    *vm = jni_java_vm();
    return JNI_OK;
}

#define ENTRY(name) .name = jni_##name,
const struct JNINativeInterface_ jni_functions = {JNI_FUNCTIONS(ENTRY)};

#define NUMBER(name) NUMBER_OF_##name,
enum {
    JNI_FUNCTIONS(NUMBER) FUNCTION_COUNT
};
_Static_assert(offsetof(struct JNINativeInterface_, GetModule) ==
                   offsetof(struct JNINativeInterface_, GetVersion) + (FUNCTION_COUNT - 1) * sizeof(void *),
               "every slot from GetVersion to GetModule is filled");
