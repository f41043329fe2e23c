/* JNI's invocation interface: creating and destroying the VM, and attaching threads to it. */
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/base/embedder.h"
#include "runtime/frames/backtrace.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/threads/thread_list.h"
#include "vm/boot/image_options.h"
#include "vm/boot/shutdown.h"
#include "vm/boot/startup.h"
#include "vm/boot/wide.h"
#include "vm/jvmti/agents.h"
#include "vm/jvmti/watch.h"
#include "vm/native/env.h"
#include "vm/native/native_frame.h"
#include "vm/native/upcalls.h"
#include "vm/recorder/recorder.h"
#include "vm/run/packed.h"
#include "vm/tools/discovery.h"
#include "vm/tools/profiler.h"

/* A process has one VM in its life. Only bad options leave room for another try. */
typedef enum {
    VM_ABSENT,
    VM_STARTING,
    VM_RUNNING,
    VM_GONE,
} VmState;

static _Atomic VmState vm_state;

/* The start of JNI 1.1's arguments, through which the JDK's launcher asks for the main thread's stack size.
 */
typedef struct {
    jint version;
    char **properties;
    jint check_source;
    jint native_stack_bytes;
    jint java_stack_bytes;
} Jni11InitArgs;

/* During System.exit, other threads wait for the end instead: an error could make one end the process first,
 * with another status. */
static bool is_closed(void)
{
    return vm_state == VM_GONE || shutdown_is_by_caller();
}

static bool takes_init_args(jint version)
{
    return version != JNI_VERSION_1_1 && jni_version_is_supported(version);
}

static bool create_thread_object(Thread *t, const JavaVMAttachArgs *arguments, bool daemon)
{
    HANDLE_SCOPE(t);
    bool given = arguments && takes_init_args(arguments->version);
    Handle group = handle_new(t, given ? jni_ref(t, arguments->group) : REF_NULL);
    return thread_create_object(t, given ? arguments->name : NULL, group, daemon);
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon)
{
    if (is_closed())
        return JNI_ERR;
    Thread *t = thread_current();
    if (!t) {
        t = thread_attach(0);
        if (!t)
            return JNI_ENOMEM;
        if (!create_thread_object(t, arguments, daemon)) {
            exception_take(t);
            thread_detach(t);
            return JNI_ERR;
        }
        thread_enter_native(t);
    }
    *env = jni_env(t);
    return JNI_OK;
}

static jint JNICALL attach_current_thread(__attribute__((unused)) JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint JNICALL attach_as_daemon(__attribute__((unused)) JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

static jint JNICALL detach_current_thread(__attribute__((unused)) JavaVM *vm)
{
    Thread *t = thread_current();
    if (!t || is_closed())
        return JNI_OK;
    if (t->pc)
        return JNI_ERR; /* Java called this code, and expects it back. */
    thread_leave_native(t);
    native_frames_unwind(t, NULL);
    thread_detach(t);
    return JNI_OK;
}

static jint JNICALL get_env(__attribute__((unused)) JavaVM *vm, void **env, jint version)
{
    Thread *t = thread_current();
    *env = NULL;
    if (jvmti_is_asked_for(version))
        return jvmti_create_environment(env, version);
    /* An agent's own thread does not expect that error. It waits for good at its next JNI call instead. */
    if (!t || (is_closed() && !(t->watch && t->watch->agent_function)))
        return JNI_EDETACHED;
    if (!jni_version_is_supported(version))
        return JNI_EVERSION;
    *env = jni_env(t);
    return JNI_OK;
}

static void run_shutdown_hooks(Thread *t)
{
    /* Adding a hook loads this class, so without it there is nothing to run. */
    if (!KNOWN_LOADED_CLASS("java/lang/Shutdown"))
        return;
    Method *shutdown = KNOWN_METHOD(t, "java/lang/Shutdown", "shutdown", "()V");
    if (!shutdown || !engine_invoke(t, shutdown, NULL, NULL))
        exception_print(exception_take(t));
}

static jint JNICALL destroy_java_vm(__attribute__((unused)) JavaVM *vm)
{
    void *env;
    jint status =
        attach(&env, &(JavaVMAttachArgs){.version = JNI_VERSION_1_2, .name = "DestroyJavaVM"}, false);
    if (status != JNI_OK)
        return status;
    Thread *t = jni_enter(env);
    exception_take(t);
    thread_await_non_daemons(t);
    run_shutdown_hooks(t);
    agents_vm_dying(t);
    discovery_withdraw();
    profiler_finish(t);
    recorder_finish(t);
    packed_finish();
    shutdown_stop_threads(t);
    vm_state = VM_GONE;
    return JNI_OK;
}

JavaVM *jni_java_vm(void)
{
    static const struct JNIInvokeInterface_ functions = {
        .DestroyJavaVM = destroy_java_vm,
        .AttachCurrentThread = attach_current_thread,
        .DetachCurrentThread = detach_current_thread,
        .GetEnv = get_env,
        .AttachCurrentThreadAsDaemon = attach_as_daemon,
    };
    static JavaVM vm = &functions;
    return &vm;
}

/* Sets the hooks among the options, and lists the others. */
static size_t take_hooks(const JavaVMInitArgs *arguments, const char ***texts)
{
    size_t given = arguments->nOptions > 0 ? (size_t)arguments->nOptions : 0, count = 0;
    *texts = xcalloc(given, sizeof **texts);
    for (const JavaVMOption *option = arguments->options; given-- > 0; option++) {
        if (!embedder_set_hook(option->optionString, option->extraInfo))
            (*texts)[count++] = option->optionString;
    }
    return count;
}

static jint start_vm(JavaVM **pvm, void **penv)
{
    Thread *t = boot_vm();
    vm_state = t ? VM_RUNNING : VM_GONE;
    if (!t)
        return JNI_ERR;
    discovery_announce(t);
    agents_vm_initialized(t);
    *pvm = jni_java_vm();
    *penv = jni_env(t);
    thread_enter_native(t);
    return JNI_OK;
}

/* `gathered` is null unless the narrow VM has done that. It prints, and may read a pipe, so it is done once.
 */
static jint create_vm(JavaVM **pvm, void **penv, const JavaVMInitArgs *arguments, const OptionWords *gathered)
{
    VmState absent = VM_ABSENT;
    if (!atomic_compare_exchange_strong(&vm_state, &absent, VM_STARTING))
        return JNI_EEXIST;
    AUTO_FREE const char **texts = NULL;
    size_t count = take_hooks(arguments, &texts);
    OptionWords words = {0};
    AUTO_FREE char *built_in = gathered ? NULL : image_options_read(texts, count);
    const char *problem = gathered ? NULL : option_words_gather(&words, built_in, texts, count);
    problem = problem ?: options_parse(gathered ?: &words, arguments->ignoreUnrecognized);
    jint status = JNI_EINVAL;
    if (problem)
        embedder_print(stderr, "%s\n", problem);
    else
        status = options_need_wide_vm() ? wide_hand_over(pvm, penv, arguments, &words) : start_vm(pvm, penv);
    option_words_free(&words);
    if (status == JNI_EINVAL)
        vm_state = VM_ABSENT;
    return status;
}

EXPORT jint JNICALL JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args)
{
    return takes_init_args(((JavaVMInitArgs *)args)->version) ? create_vm(pvm, penv, args, NULL)
                                                              : JNI_EVERSION;
}

jint weft_take_over(JavaVM **pvm, void **penv, const JavaVMInitArgs *arguments, const OptionWords *words,
                    const void *library)
{
    embedder_library = library;
    return create_vm(pvm, penv, arguments, words);
}

EXPORT jint JNICALL JNI_GetDefaultJavaVMInitArgs(void *args)
{
    Jni11InitArgs *old = args;
    if (old->version != JNI_VERSION_1_1)
        return jni_version_is_supported(old->version) ? JNI_OK : JNI_ERR;
    old->version = JNI_VERSION_1_2;
    old->java_stack_bytes = DEFAULT_STACK_BYTES;
    return JNI_ERR; /* JNI_CreateJavaVM does not take this form. */
}

EXPORT jint JNICALL JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count)
{
    bool exists = vm_state == VM_RUNNING;
    if (exists && capacity > 0)
        vms[0] = jni_java_vm();
    if (count)
        *count = exists;
    return JNI_OK;
}
