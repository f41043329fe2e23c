/* The process may be in any state here, with any lock held. So the report takes no memory from the C heap,
 * writes each line as it is made, and gives up a section that faults or hangs. */
#include "vm/process/crash.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/embedder.h"
#include "runtime/classes/code.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "vm/code/op.h"
#include "vm/native/native_frame.h"
#include "vm/process/host_signals.h"
#include "vm/run/raw_access.h"

#define MAX_FRAMES 100
#define MAX_LINE_BYTES 1024
#define MAX_NAME_CHARS 200
#define SECTION_SECONDS 5
/* How far from the end of the C stack an overflow may land. */
#define OVERFLOW_REACH_BYTES ((uintptr_t)64 << 10)

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

static struct {
    _Atomic pid_t reporter;    /* The one thread that writes a report, and owns the rest. */
    Thread *thread;            /* Null if it is not attached. */
    const void *fault_address; /* Of a SIGSEGV: no other signal means an overflow. */
    const void *signal_return; /* The C frame between the handler's and the one that faulted. */
    int file;                  /* Of -XX:ErrorFile, or -1. */
    sigjmp_buf next_section;
} report = {.file = -1};

static PRINTF_LIKE(1) void print_line(const char *format, ...)
{
    char line[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length++] = '\n';
    __attribute__((unused)) ssize_t written = write(STDERR_FILENO, line, length);
    if (report.file >= 0)
        written = write(report.file, line, length);
}

static void print_method(const char *prefix, const Method *method, const char *suffix)
{
    char class_name[MAX_LINE_BYTES];
    snprintf(class_name, sizeof class_name, "%s", method->holder->name->text);
    for (char *slash = class_name; (slash = strchr(slash, '/'));)
        *slash = '.';
    print_line("%s%s.%s%s", prefix, class_name, method->name->text, suffix);
}

static void print_thread(void)
{
    const Thread *t = report.thread;
    char name[3 * MAX_NAME_CHARS + 1] = "";
    if (t && t->object) {
        Ref text = object_get_ref(t->object, KNOWN_OFFSET("java/lang/Thread", "name"));
        int32_t length = string_length(text);
        string_get_utf8(text, 0, length < MAX_NAME_CHARS ? length : MAX_NAME_CHARS, name);
    }
    if (t)
        print_line("# Thread \"%s\", in %s", name, gc_is_running(&t->mutator) ? "the VM" : "native code");
    else
        print_line("# The thread is not a Java thread");
    if (t && (uintptr_t)report.fault_address - (t->native_stack.low - OVERFLOW_REACH_BYTES) <
                 2 * OVERFLOW_REACH_BYTES)
        print_line("# Its C stack has overflowed");
}

static void print_pc_register(void)
{
    const uint8_t *pc = report.thread->pc;
    const Code *code = pc ? code_at(pc) : NULL;
    if (!code || !code->method) {
        print_line("\nPC register: in no Java method");
        return;
    }
    char place[MAX_LINE_BYTES];
    snprintf(place, sizeof place, "%s + %td, at %s (%p)", code->method->descriptor->text,
             pc - code->instructions, op_infos[code_site_at(code, pc)->op].name, (const void *)pc);
    print_method("\nPC register: ", code->method, place);
}

/* Counts a frame, and says whether there is room for it. */
static bool admit_frame(unsigned *count)
{
    if ((*count)++ == MAX_FRAMES)
        print_line("\t...");
    return *count <= MAX_FRAMES;
}

static void print_java_stack(void)
{
    print_line("\nJava stack:");
    unsigned count = 0;
    for (StackWalk walk = stack_walk_begin(report.thread); stack_walk_next(&walk) && admit_frame(&count);) {
        const Symbol *file = class_source_file(method_version(walk.method));
        int32_t line = method_line_number(walk.method, walk.bci);
        char place[MAX_LINE_BYTES] = "(Native Method)";
        if (!(walk.method->access & ACC_NATIVE))
            snprintf(place, sizeof place, line < 0 ? "(%s)" : "(%s:%d)", file ? file->text : "Unknown Source",
                     line);
        print_method("\tat ", walk.method, place);
    }
}

static void print_native_method_stack(void)
{
    print_line("\nNative-method stack:");
    unsigned count = 0;
    for (const NativeFrame *frame = report.thread->native_stack.top; frame; frame = frame->previous)
        if (frame->kind == FRAME_OF_METHOD && admit_frame(&count))
            print_method("\t", frame->method, frame->method->descriptor->text);
}

/* The offsets are those that addr2line takes. */
static void print_c_stack(void)
{
    print_line("\nC stack:");
    void *frames[2 * MAX_FRAMES];
    int total = backtrace(frames, COUNT_OF(frames)), first = 0;
    for (int i = 0; i < total; i++)
        if (frames[i] == report.signal_return)
            first = first ?: i + 1;
    unsigned count = 0;
    for (int i = first; i < total && admit_frame(&count); i++) {
        Dl_info place;
        if (dladdr(frames[i], &place))
            print_line("\t%s+%#tx %s", place.dli_fname, (char *)frames[i] - (char *)place.dli_fbase,
                       place.dli_sname ?: "");
        else
            print_line("\t%p", frames[i]);
    }
}

static void print_section(void (*print)(void))
{
    alarm(SECTION_SECONDS);
    if (sigsetjmp(report.next_section, true))
        print_line("\t(the rest cannot be read)");
    else
        print();
}

/* As in HotSpot, %p is the process's number and %% a percent sign. */
static void expand_path(const char *pattern, char *path, size_t size_bytes)
{
    size_t length = 0;
    for (const char *p = pattern; *p && length + sizeof "2147483647" < size_bytes; p++) {
        bool escape = p[0] == '%' && (p[1] == 'p' || p[1] == '%');
        p += escape;
        if (escape && *p == 'p')
            length += (size_t)snprintf(path + length, size_bytes - length, "%d", getpid());
        else
            path[length++] = *p;
    }
    path[length] = '\0';
}

static void print_report(int number, const siginfo_t *info)
{
    char path[PATH_MAX];
    if (options.error_file) {
        expand_path(options.error_file, path, sizeof path);
        report.file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    }
    print_line("#\n# A fatal error has been detected by Weft %s:\n#", WEFT_VERSION);
    if (info->si_code > 0) {
        report.fault_address = number == SIGSEGV ? info->si_addr : NULL;
        print_line("# SIG%s at address %#tx, pid=%d, tid=%d", sigabbrev_np(number), (intptr_t)info->si_addr,
                   getpid(), gettid());
    } else {
        print_line("# SIG%s sent by process %d, pid=%d, tid=%d", sigabbrev_np(number), info->si_pid, getpid(),
                   gettid());
    }
    print_section(print_thread);
    if (report.thread) {
        print_section(print_pc_register);
        print_section(print_java_stack);
        print_section(print_native_method_stack);
    }
    print_section(print_c_stack);
    if (options.error_file)
        print_line("\n# This report %s %s", report.file < 0 ? "could not be saved as" : "is saved as", path);
}

static void on_fault(int number, siginfo_t *info, void *context);

/* From now on, a fault or the alarm ends the section that is being printed. */
static void take_over_signals(void)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    for (size_t i = 0; i <= COUNT_OF(fault_signals); i++) {
        int number = i < COUNT_OF(fault_signals) ? fault_signals[i] : SIGALRM;
        host_signal_catch(number, on_fault);
        sigaddset(&wanted, number);
    }
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    if (report.reporter == gettid())
        siglongjmp(report.next_section, 1);
    if (number == SIGALRM) {
        tgkill(getpid(), report.reporter, SIGALRM);
        return;
    }
    if (number == SIGBUS && info->si_code > 0 && raw_access_recover(context))
        return;
    if (!report.reporter && host_signal_deliver(number, info, context))
        return;
    if (!atomic_compare_exchange_strong(&report.reporter, &(pid_t){0}, gettid()))
        for (;;)
            pause();
    report.thread = thread_current();
    report.signal_return = __builtin_return_address(0);
    take_over_signals();
    print_report(number, info);
    alarm(0);
    shell_commands_run(&options.on_error, "OnError", print_line);
    signal(SIGABRT, SIG_DFL);
    embedder_announce_abort();
    if (!options.dump_core)
        _exit(EXIT_FAILURE);
    abort();
}

void crash_catch_faults(void)
{
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        if (fault_signals[i] != SIGABRT)
            host_signal_catch(fault_signals[i], on_fault);
}

void crash_catch_abort(void)
{
    host_signal_catch(SIGABRT, on_fault);
}
