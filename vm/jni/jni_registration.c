/* JNI: registering native methods. */
#include <string.h>

#include "loader/construct/lookup.h"
#include "runtime/objects/exception.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/binding.h"
#include "vm/native/prefixes.h"

static bool register_native(Thread *t, const Class *class, const JNINativeMethod *native)
{
    const Symbol *name = symbol_find(native->name, strlen(native->name));
    const Symbol *descriptor = symbol_find(native->signature, strlen(native->signature));
    Method *method = name && descriptor ? lookup_method(class, name, descriptor) : NULL;
    if (method && !(method->access & ACC_NATIVE))
        method = prefixes_find_native(method) ?: method;
    if (!method || !(method->access & ACC_NATIVE))
        return throw_new(t, "java/lang/NoSuchMethodError", "Method %s.%s%s %s", class_external_name(class),
                         native->name, native->signature, method ? "is not declared as native" : "not found");
    binding_set_function(method, native->fnPtr);
    return true;
}

jint jni_RegisterNatives(JNIEnv *env, jclass class, const JNINativeMethod *natives, jint count)
{
    JNI_ENTER_THROWING(env);
    for (jint i = 0; i < count; i++)
        if (!register_native(t, jni_class(t, class), &natives[i]))
            return JNI_ERR;
    return JNI_OK;
}

jint jni_UnregisterNatives(JNIEnv *env, jclass class)
{
    JNI_ENTER(env);
    Class *holder = jni_class(t, class);
    for (unsigned i = 0; i < holder->method_count; i++)
        binding_clear_function(&holder->methods[i]);
    return JNI_OK;
}
