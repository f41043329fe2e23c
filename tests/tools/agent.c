/* A native agent that prints what it is told and what it is refused. */
#include <jvmti.h>
#include <stdio.h>
#include <string.h>

static jrawMonitorID monitor;

static void say(jvmtiEnv *env, const char *what, jvmtiError error)
{
    char *name;
    (*env)->GetErrorName(env, error, &name);
    printf("%s: %s\n", what, name);
    fflush(stdout);
    (*env)->Deallocate(env, (unsigned char *)name);
}

static void JNICALL on_class_file(jvmtiEnv *env, JNIEnv *jni, jclass redefined, jobject loader,
                                  const char *name, jobject domain, jint length, const unsigned char *bytes,
                                  jint *new_length, unsigned char **new_bytes)
{
    if (!name || strcmp(name, "Late") != 0)
        return;
    (*env)->Allocate(env, length, new_bytes);
    memcpy(*new_bytes, bytes, length);
    *new_length = length;
    static const char before[8] = "Original", after[8] = "Replaced";
    memcpy(memmem(*new_bytes, length, before, sizeof before), after, sizeof after);
}

static void JNICALL on_start(jvmtiEnv *env, JNIEnv *jni)
{
    say(env, "start", (*env)->RawMonitorExit(env, monitor));
}

static void JNICALL on_init(jvmtiEnv *env, JNIEnv *jni, jthread thread)
{
    char *signature, *generic;
    (*env)->GetClassSignature(env, (*jni)->FindClass(jni, "java/lang/Iterable"), &signature, &generic);
    printf("%s %s\n", signature, generic);
    (*env)->Deallocate(env, (unsigned char *)signature);
    (*env)->Deallocate(env, (unsigned char *)generic);
    (*env)->RawMonitorEnter(env, monitor);
    (*env)->RawMonitorEnter(env, monitor);
    say(env, "wait", (*env)->RawMonitorWait(env, monitor, 1));
    say(env, "exit twice", (*env)->RawMonitorExit(env, monitor) ?: (*env)->RawMonitorExit(env, monitor));
    say(env, "suspend", (*env)->SuspendThread(env, thread));
    say(env, "redefine", (*env)->RedefineClasses(env, 0, NULL));
    say(env, "late property", (*env)->SetSystemProperty(env, "chosen", "too late"));
}

static void JNICALL on_death(jvmtiEnv *env, JNIEnv *jni)
{
    say(env, "death", (*env)->DestroyRawMonitor(env, monitor));
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    jvmtiEnv *env;
    if (!options || (*vm)->GetEnv(vm, (void **)&env, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_ERR;
    jvmtiCapabilities wanted = {.can_generate_native_method_bind_events = 1};
    say(env, "binding", (*env)->AddCapabilities(env, &wanted));
    say(env, "steps", (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, NULL));
    say(env, "property", (*env)->SetSystemProperty(env, "chosen", options));
    (*env)->CreateRawMonitor(env, "monitor", &monitor);
    jvmtiEventCallbacks callbacks = {on_init, on_death, .ClassFileLoadHook = on_class_file,
                                     .VMStart = on_start};
    (*env)->SetEventCallbacks(env, &callbacks, sizeof callbacks);
    jvmtiEvent events[] = {JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH,
                           JVMTI_EVENT_CLASS_FILE_LOAD_HOOK};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, events[i], NULL);
    return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm)
{
    puts("unloaded");
}

JNIEXPORT jstring JNICALL Java_Late_fromAgent(JNIEnv *jni, jclass class)
{
    return (*jni)->NewStringUTF(jni, "native");
}
