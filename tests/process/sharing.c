/* The native half of Sharing.java. Preloaded, it also plays a host that sets its handlers before the VM. */
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static JavaVM *vm;
static jclass sharing;
static char *volatile guarded_page; /* A signal handler reads it. */
static _Atomic int calls_begun, calls_ended;

static void say(const char *line)
{
    if (write(STDOUT_FILENO, line, strlen(line)) < 0)
        _exit(2);
}

static int is_blocked(int number)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, number);
}

static void repair_page(int number, siginfo_t *info, void *context)
{
    say(info->si_addr == guarded_page && is_blocked(SIGUSR1) && is_blocked(SIGSEGV) ? "repaired\n"
                                                                                    : "wrong\n");
    mprotect(guarded_page, 1, PROT_READ | PROT_WRITE);
}

static void note_signal(int number)
{
    if (number == SIGBUS) /* The VM's to handle. */
        _exit(2);
    say(number == SIGPIPE ? "host saw PIPE\n" : "host saw XFSZ\n");
}

JNIEXPORT void Java_Sharing_setHandlers(JNIEnv *env, jclass cls)
{
    struct sigaction once = {.sa_sigaction = repair_page, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaddset(&once.sa_mask, SIGUSR1);
    sigaction(SIGSEGV, &once, NULL);
    struct sigaction note = {.sa_handler = note_signal};
    sigaction(SIGPIPE, &note, NULL);
    sigaction(SIGXFSZ, &note, NULL);
    sigaction(SIGBUS, &note, NULL);
}

__attribute__((constructor)) static void act_as_host(void)
{
    if (getenv("SET_HANDLERS_FIRST"))
        Java_Sharing_setHandlers(NULL, NULL);
}

JNIEXPORT void Java_Sharing_raiseSignals(JNIEnv *env, jclass cls)
{
    if (raise(SIGPIPE) || raise(SIGXFSZ))
        _exit(2);
}

JNIEXPORT void Java_Sharing_touchGuardedPage(JNIEnv *env, jclass cls)
{
    guarded_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)guarded_page = 1;
}

static void *visit_with_all_blocked(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    (*env)->CallStaticVoidMethod(env, sharing, (*env)->GetStaticMethodID(env, sharing, "visit", "()V"));
    say(is_blocked(SIGUSR1) ? "others stay blocked\n" : "wrong\n");
    (*vm)->DetachCurrentThread(vm);
    say(is_blocked(SIGBUS) && is_blocked(SIGTERM) ? "mask restored\n" : "wrong\n");
    return NULL;
}

JNIEXPORT void Java_Sharing_visitMasked(JNIEnv *env, jclass cls)
{
    (*env)->GetJavaVM(env, &vm);
    sharing = (*env)->NewGlobalRef(env, cls);
    pthread_t thread;
    pthread_create(&thread, NULL, visit_with_all_blocked, NULL);
    pthread_join(thread, NULL);
}

JNIEXPORT jint Java_Sharing_callPlugin(JNIEnv *env, jclass cls)
{
    int (*count)(void) = dlsym(dlopen(getenv("PLUGIN"), RTLD_NOW | RTLD_DEEPBIND), "plugin_count_root");
    return count();
}

/* Frees Java's block, and returns one for Java to free. */
JNIEXPORT jlong Java_Sharing_exchange(JNIEnv *env, jclass cls, jlong block)
{
    free((void *)block);
    return (jlong)malloc(100);
}

static void check_nobody_calls(void)
{
    int begun = calls_begun, ended = calls_ended;
    usleep(50000);
    say(begun == ended && begun == calls_begun ? "left alone\n" : "still called\n");
    JNIEnv *env;
    say((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_EDETACHED &&
                (*vm)->AttachCurrentThread(vm, (void **)&env, NULL) == JNI_ERR
            ? "the VM is closed\n"
            : "the VM is open\n");
}

JNIEXPORT void Java_Sharing_watchExit(JNIEnv *env, jclass cls)
{
    (*env)->GetJavaVM(env, &vm);
    if (atexit(check_nobody_calls))
        _exit(2);
}

JNIEXPORT void Java_Sharing_work(JNIEnv *env, jclass cls, jint micros)
{
    calls_begun++;
    usleep(micros);
    calls_ended++;
}
