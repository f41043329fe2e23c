/* Asks JVMTI what a profiler would, from a library that was loaded late, and prints the answers. */
#include <jvmti.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>

#define ASK(function, ...) check(#function, (*env)->function(env, ##__VA_ARGS__))
#define SAY(...) (printf(__VA_ARGS__), fflush(stdout))

static jvmtiEnv *env;
static sem_t agent_ran;

static int check(const char *function, jvmtiError error)
{
    char *name;
    if (error && (*env)->GetErrorName(env, error, &name) == JVMTI_ERROR_NONE)
        SAY("%s: %s\n", function, name);
    return !error;
}

static const char *name_of_class(jclass class)
{
    char *signature;
    ASK(GetClassSignature, class, &signature, NULL);
    return signature;
}

static const char *name_of_thread(jthread thread)
{
    jvmtiThreadInfo info;
    return thread && ASK(GetThreadInfo, thread, &info) ? info.name : "nobody";
}

static void say_class_event(const char *event, jclass class)
{
    jint status;
    ASK(GetClassStatus, class, &status);
    if (strstr(name_of_class(class), "$Late"))
        SAY("%s %s, status %d\n", event, name_of_class(class), status);
}

static void JNICALL on_load(jvmtiEnv *from, JNIEnv *jni, jthread thread, jclass class)
{
    say_class_event("loaded", class);
}

static void JNICALL on_prepare(jvmtiEnv *from, JNIEnv *jni, jthread thread, jclass class)
{
    say_class_event("prepared", class);
}

static void JNICALL on_start(jvmtiEnv *from, JNIEnv *jni, jthread thread)
{
    if (strcmp(name_of_thread(thread), "worker") == 0)
        SAY("the worker starts\n");
}

static void JNICALL on_end(jvmtiEnv *from, JNIEnv *jni, jthread thread)
{
    void *data;
    ASK(GetThreadLocalStorage, thread, &data);
    SAY("%s ends, with %s\n", name_of_thread(thread), (char *)data);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved)
{
    (*vm)->GetEnv(vm, (void **)&env, JVMTI_VERSION_9);
    ASK(AddCapabilities, &(jvmtiCapabilities){.can_generate_breakpoint_events = 1});
    ASK(AddCapabilities, &(jvmtiCapabilities){.can_get_line_numbers = 1,
                                              .can_get_source_file_name = 1,
                                              .can_get_synthetic_attribute = 1,
                                              .can_suspend = 1,
                                              .can_signal_thread = 1,
                                              .can_get_monitor_info = 1,
                                              .can_get_thread_cpu_time = 1});
    jvmtiEventCallbacks callbacks = {.ClassLoad = on_load, on_prepare, .ThreadStart = on_start, on_end};
    ASK(SetEventCallbacks, &callbacks, sizeof callbacks);
    ASK(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, NULL);
    ASK(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
    ASK(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
    ASK(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
    return JNI_VERSION_9;
}

JNIEXPORT void Java_Main_describeClass(JNIEnv *jni, jclass self, jclass class)
{
    jint status, modifiers, field_count, interface_count;
    jboolean is_interface, is_array;
    jfieldID *fields;
    jclass *interfaces;
    char *file, *name, *type, *generic;
    ASK(GetClassStatus, class, &status);
    ASK(GetClassModifiers, class, &modifiers);
    ASK(IsInterface, class, &is_interface);
    ASK(IsArrayClass, class, &is_array);
    SAY("%s: status %d, modifiers %x, %d %d\n", name_of_class(class), status, modifiers, is_interface,
        is_array);
    if (ASK(GetSourceFileName, class, &file))
        SAY("  from %s\n", file);
    if (!ASK(GetClassFields, class, &field_count, &fields))
        return;
    ASK(GetImplementedInterfaces, class, &interface_count, &interfaces);
    for (jint i = 0; i < interface_count; i++)
        SAY("  implements %s\n", name_of_class(interfaces[i]));
    for (jint i = 0; i < field_count; i++) {
        jboolean is_synthetic;
        ASK(GetFieldName, class, fields[i], &name, &type, &generic);
        ASK(GetFieldModifiers, class, fields[i], &modifiers);
        ASK(IsFieldSynthetic, class, fields[i], &is_synthetic);
        SAY("  %s %s %s %x %d\n", name, type, generic ?: "-", modifiers & 0xff, is_synthetic);
    }
}

JNIEXPORT void Java_Main_describeMethod(JNIEnv *jni, jclass self, jobject reflected)
{
    jmethodID method = (*jni)->FromReflectedMethod(jni, reflected);
    char *name, *type, *generic;
    jint modifiers, locals, arguments, count;
    jlocation start, end;
    jvmtiLineNumberEntry *lines;
    ASK(GetMethodName, method, &name, &type, &generic);
    ASK(GetMethodModifiers, method, &modifiers);
    SAY("%s%s %s %x\n", name, type, generic ?: "-", modifiers);
    if (!ASK(GetMaxLocals, method, &locals))
        return;
    ASK(GetArgumentsSize, method, &arguments);
    ASK(GetMethodLocation, method, &start, &end);
    ASK(GetLineNumberTable, method, &count, &lines);
    SAY("  %d locals, %d arguments, bytecode %ld to %ld in %d lines\n", locals, arguments, start, end, count);
}

static void say_frames(const jvmtiFrameInfo *frames, jint count)
{
    for (jint i = 0; i < count; i++) {
        char *name;
        jclass holder;
        ASK(GetMethodName, frames[i].method, &name, NULL, NULL);
        ASK(GetMethodDeclaringClass, frames[i].method, &holder);
        if (strcmp(name_of_class(holder), "LMain;") == 0)
            SAY("  %s@%ld\n", name, frames[i].location);
    }
}

JNIEXPORT void Java_Main_describeThread(JNIEnv *jni, jclass self, jthread thread)
{
    jvmtiThreadInfo info;
    jvmtiThreadGroupInfo group = {.name = "no group"};
    jvmtiFrameInfo frames[20];
    jint state, count, depth;
    ASK(GetThreadInfo, thread, &info);
    ASK(GetThreadState, thread, &state);
    if (info.thread_group)
        ASK(GetThreadGroupInfo, info.thread_group, &group);
    SAY("%s of %s: priority %d, daemon %d, state %x\n", info.name, group.name, info.priority, info.is_daemon,
        state);
    if (!ASK(GetStackTrace, thread, 0, 20, frames, &count))
        return;
    say_frames(frames, count);
    jvmtiStackInfo *stacks;
    ASK(GetFrameCount, thread, &depth);
    ASK(GetAllStackTraces, 20, &stacks, &state);
    for (jint i = 0; i < state; i++)
        if (strcmp(name_of_thread(stacks[i].thread), info.name) == 0)
            SAY("  the counts agree: %d\n", stacks[i].frame_count == count && depth == count);
    ASK(GetStackTrace, thread, -1, 20, frames, &count);
    SAY("  %d from the bottom\n", count);
    ASK(GetStackTrace, thread, depth, 20, frames, &count);
}

JNIEXPORT void Java_Main_describeGroup(JNIEnv *jni, jclass self, jthreadGroup group)
{
    jint thread_count, group_count;
    jthread *threads;
    jthreadGroup *groups;
    if (ASK(GetThreadGroupChildren, group, &thread_count, &threads, &group_count, &groups))
        SAY("%d groups and %d threads, first %s\n", group_count, thread_count, name_of_thread(threads[0]));
}

JNIEXPORT void Java_Main_describeLock(JNIEnv *jni, jclass self, jobject lock)
{
    jvmtiMonitorUsage usage;
    ASK(GetObjectMonitorUsage, lock, &usage);
    SAY("%s has the lock, and %d wait to be notified\n", name_of_thread(usage.owner),
        usage.notify_waiter_count);
}

JNIEXPORT void Java_Main_follow(JNIEnv *jni, jclass self, jthread thread)
{
    ASK(SetThreadLocalStorage, thread, "its storage");
    ASK(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, thread);
    ASK(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, thread);
}

JNIEXPORT void Java_Main_suspend(JNIEnv *jni, jclass self, jthread thread)
{
    ASK(SuspendThread, thread);
}

JNIEXPORT void Java_Main_resume(JNIEnv *jni, jclass self, jthread thread)
{
    ASK(ResumeThread, thread);
}

JNIEXPORT void Java_Main_interrupt(JNIEnv *jni, jclass self, jthread thread)
{
    ASK(InterruptThread, thread);
}

static void JNICALL run_agent(jvmtiEnv *from, JNIEnv *jni, void *argument)
{
    jthread thread;
    ASK(GetCurrentThread, &thread);
    SAY("%s runs with %s\n", name_of_thread(thread), (char *)argument);
    sem_post(&agent_ran);
}

JNIEXPORT void Java_Main_runAgent(JNIEnv *jni, jclass self, jthread thread)
{
    sem_init(&agent_ran, 0, 0);
    if (ASK(RunAgentThread, thread, run_agent, "its argument", JVMTI_THREAD_MAX_PRIORITY))
        sem_wait(&agent_ran);
}

JNIEXPORT jboolean Java_Main_open(JNIEnv *jni, jclass self, jobject module, jobject to)
{
    ASK(AddModuleOpens, module, "java.lang", to);
    ASK(AddModuleExports, module, "no.such.package", to);
    jint count, found = 0;
    jobject *modules;
    ASK(GetAllModules, &count, &modules);
    for (jint i = 0; i < count; i++)
        found += (*jni)->IsSameObject(jni, modules[i], module) + (*jni)->IsSameObject(jni, modules[i], to);
    return found == 2;
}
