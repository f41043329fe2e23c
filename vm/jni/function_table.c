/* The JNI function table, and the functions that describe the VM itself. */
#include "vm/jni/jni_functions.h"

#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "vm/jni/check.h"
#include "vm/native/upcalls.h"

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
    case 19 << 16:
    case 20 << 16:
    case 21 << 16:
    case 24 << 16:
        return version <= release.jni_version;
    default:
        return false;
    }
}

jint jni_GetVersion(JNI_UNUSED JNIEnv *env)
{
    return release.jni_version;
}

jint jni_GetJavaVM(JNI_UNUSED JNIEnv *env, JavaVM **vm)
{
    *vm = jni_java_vm();
    return JNI_OK;
}

#define ENTRY(name) .declared.name = jni_##name,

/* Each later function is a member of the first part or the second, by the jni.h in use. */
static struct {
    struct JNINativeInterface_ declared;
#ifndef JNI_VERSION_21
    __typeof__(&jni_IsVirtualThread) is_virtual_thread;
#endif
#ifndef JNI_VERSION_24
    __typeof__(&jni_GetStringUTFLengthAsLong) long_utf_length;
#endif
} table = {JNI_FUNCTIONS(ENTRY)
#ifdef JNI_VERSION_21
               ENTRY(IsVirtualThread)
#else
    .is_virtual_thread = jni_IsVirtualThread,
#endif
#ifdef JNI_VERSION_24
                   ENTRY(GetStringUTFLengthAsLong)
#else
    .long_utf_length = jni_GetStringUTFLengthAsLong,
#endif
};

struct JNINativeInterface_ *jni_function_table(void)
{
    if (options.check_jni)
        check_install(&table.declared);
    return &table.declared;
}

#define NUMBER(name) NUMBER_OF_##name,
enum {
    JNI_FUNCTIONS(NUMBER) FUNCTION_COUNT
};
_Static_assert(offsetof(struct JNINativeInterface_, GetModule) ==
                   offsetof(struct JNINativeInterface_, GetVersion) + (FUNCTION_COUNT - 1) * sizeof(void *),
               "every slot from GetVersion to GetModule is filled");
