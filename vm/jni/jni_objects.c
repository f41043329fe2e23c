/* JNI: what can be done with any object. */
#include "loader/link/initialize.h"
#include "runtime/objects/known.h"
#include "runtime/threads/monitor.h"
#include "vm/jni/jni_functions.h"

Ref jni_instantiate(Thread *t, Class *class)
{
    return class_prepare_instantiation(t, class, "java/lang/InstantiationException") ? object_new(t, class)
                                                                                     : REF_NULL;
}

jobject jni_AllocObject(JNIEnv *env, jclass class)
{
    JNI_ENTER_THROWING(env);
    return jni_local(t, jni_instantiate(t, jni_class(t, class)));
}

jclass jni_GetObjectClass(JNIEnv *env, jobject object)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, object);
    return ref ? jni_local(t, object_class(ref)->mirror) : NULL;
}

jboolean jni_IsInstanceOf(JNIEnv *env, jobject object, jclass class)
{
    JNI_ENTER(env);
    Ref ref = jni_ref(t, object);
    return !ref || object_is_instance(ref, jni_class(t, class));
}

jint jni_MonitorEnter(JNIEnv *env, jobject object)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, object);
    if (!ref)
        return JNI_ERR;
    monitor_enter(t, ref);
    return JNI_OK;
}

jint jni_MonitorExit(JNIEnv *env, jobject object)
{
    JNI_ENTER_THROWING(env);
    Ref ref = jni_require(t, object);
    return ref && monitor_exit(t, ref) ? JNI_OK : JNI_ERR;
}

jboolean jni_IsVirtualThread(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    const Class *virtual = KNOWN_LOADED_CLASS("java/lang/BaseVirtualThread");
    return virtual && object_is_instance(jni_ref(t, object), virtual);
}
