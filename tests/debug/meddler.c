/* An agent that does at random what a debugger does, and changes nothing: it suspends threads, writes their
 * locals back as they were, steps, and sets breakpoints. It aborts if a local that is in scope cannot be
 * read. */
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CALL(function, ...) (*env)->function(env, ##__VA_ARGS__)
#define FRAMES 6

static _Thread_local int steps;

static void JNICALL on_step(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location)
{
    if (++steps % 200 == 0)
        CALL(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_SINGLE_STEP, thread);
}

#define REWRITE(Name, Type)                                                         \
    ({                                                                              \
        Type value;                                                                 \
        jvmtiError error = CALL(GetLocal##Name, thread, depth, local.slot, &value); \
        if (!error && writes)                                                       \
            CALL(SetLocal##Name, thread, depth, local.slot, value);                 \
        error;                                                                      \
    })

static jvmtiError rewrite(jvmtiEnv *env, jthread thread, jint depth, jvmtiLocalVariableEntry local,
                          int writes)
{
    switch (*local.signature) {
    case 'L':
    case '[':
        return REWRITE(Object, jobject);
    case 'J':
        return REWRITE(Long, jlong);
    case 'F':
        return REWRITE(Float, jfloat);
    case 'D':
        return REWRITE(Double, jdouble);
    default:
        return REWRITE(Int, jint);
    }
}

static void visit_locals(jvmtiEnv *env, jthread thread, jint depth, jvmtiFrameInfo frame, int writes)
{
    jint count;
    jvmtiLocalVariableEntry *table;
    if (CALL(GetLocalVariableTable, frame.method, &count, &table))
        return;
    for (jvmtiLocalVariableEntry *local = table; local < table + count; local++) {
        jlocation offset = frame.location - local->start_location;
        jvmtiError error =
            offset >= 0 && offset < local->length ? rewrite(env, thread, depth, *local, writes) : 0;
        jvmtiFrameInfo now;
        /* A thread that was in native code, or was waiting inside the VM, may have moved on. */
        if ((error == JVMTI_ERROR_INVALID_SLOT || error == JVMTI_ERROR_TYPE_MISMATCH) &&
            !CALL(GetFrameLocation, thread, depth, &now.method, &now.location) &&
            now.method == frame.method && now.location == frame.location) {
            char *name;
            CALL(GetMethodName, frame.method, &name, NULL, NULL);
            fprintf(stderr, "error %d for %s in %s at %ld\n", error, local->name, name, frame.location);
            abort();
        }
        CALL(Deallocate, (unsigned char *)local->name);
        CALL(Deallocate, (unsigned char *)local->signature);
        CALL(Deallocate, (unsigned char *)local->generic_signature);
    }
    CALL(Deallocate, (unsigned char *)table);
}

static void JNICALL on_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                  jlocation location)
{
    CALL(ClearBreakpoint, method, location);
    jvmtiFrameInfo frames[FRAMES];
    jint count = 0;
    CALL(GetStackTrace, thread, 0, FRAMES, frames, &count);
    int writes = rand() % 2;
    for (jint depth = 0; depth < count; depth++)
        visit_locals(env, thread, depth, frames[depth], writes);
}

static void meddle(jvmtiEnv *env, jthread thread)
{
    jvmtiFrameInfo frames[FRAMES];
    jint count = 0;
    CALL(GetStackTrace, thread, 0, FRAMES, frames, &count);
    for (jint depth = 0; depth < count; depth++)
        visit_locals(env, thread, depth, frames[depth], 0);
    jint depth = count ? rand() % count : 0, choice = count ? rand() % 12 : -1;
    if (choice == 0)
        CALL(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, thread);
    else if (choice == 1)
        CALL(NotifyFramePop, thread, depth);
    else if (choice == 2)
        CALL(SetBreakpoint, frames[depth].method, frames[depth].location);
    else if (choice == 3)
        CALL(SetEventNotificationMode, rand() % 2 ? JVMTI_ENABLE : JVMTI_DISABLE, JVMTI_EVENT_EXCEPTION,
             thread);
}

static void JNICALL run(jvmtiEnv *env, JNIEnv *jni, void *own)
{
    jint count;
    jthread *threads;
    while ((*jni)->PushLocalFrame(jni, 100) == JNI_OK && !CALL(GetAllThreads, &count, &threads)) {
        for (jint i = 0; i < count; i++) {
            jint state = 0;
            CALL(GetThreadState, threads[i], &state);
            if (!(state & JVMTI_THREAD_STATE_RUNNABLE) || state & JVMTI_THREAD_STATE_IN_NATIVE ||
                (*jni)->IsSameObject(jni, threads[i], own) || CALL(SuspendThread, threads[i]))
                continue;
            meddle(env, threads[i]);
            CALL(ResumeThread, threads[i]);
        }
        CALL(Deallocate, (unsigned char *)threads);
        (*jni)->PopLocalFrame(jni, NULL);
        usleep(500);
    }
}

static void JNICALL on_init(jvmtiEnv *env, JNIEnv *jni, jthread main)
{
    jclass class = (*jni)->FindClass(jni, "java/lang/Thread");
    jthread own = (*jni)->NewGlobalRef(
        jni, (*jni)->NewObject(jni, class, (*jni)->GetMethodID(jni, class, "<init>", "(Ljava/lang/String;)V"),
                               (*jni)->NewStringUTF(jni, "meddler")));
    CALL(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
    if (CALL(RunAgentThread, own, run, own, JVMTI_THREAD_NORM_PRIORITY))
        abort();
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    jvmtiEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JVMTI_VERSION_1_2);
    jvmtiCapabilities wanted = {.can_access_local_variables = 1,
                                .can_generate_breakpoint_events = 1,
                                .can_generate_exception_events = 1,
                                .can_generate_frame_pop_events = 1,
                                .can_generate_single_step_events = 1,
                                .can_suspend = 1};
    jvmtiEventCallbacks callbacks = {on_init, .SingleStep = on_step, .Breakpoint = on_breakpoint};
    jvmtiError error =
        CALL(AddCapabilities, &wanted) ?: CALL(SetEventCallbacks, &callbacks, sizeof callbacks);
    return error || CALL(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) ? JNI_ERR
                                                                                            : JNI_OK;
}
