#include "runtime/out_of_memory.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/embedder.h"
#include "runtime/options.h"
#include "runtime/upcalls.h"

#define EXIT_STATUS 3

/* As on HotSpot, a lack of threads, direct buffers or C heap is left to the program. */
static bool is_reported(const char *message)
{
    return message && (strcmp(message, "Java heap space") == 0 || strcmp(message, "Metaspace") == 0 ||
                       strcmp(message, "Requested array size exceeds VM limit") == 0);
}

/* Fills in %p and %%. */
static char *expand_command(const char *text)
{
    Buffer command = {0};
    for (text += strspn(text, " "); *text; text++) {
        if (text[0] == '%' && text[1] == 'p') {
            buffer_printf(&command, "%d", getpid());
            text++;
        } else {
            buffer_append(&command, text, 1);
            text += text[0] == '%' && text[1] == '%';
        }
    }
    return command.bytes;
}

static void run_command(char *command)
{
    embedder_print(embedder_report_file(), "#   Executing /bin/sh -c \"%s\"...\n", command);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error =
        posix_spawn(&child, "/bin/sh", NULL, &attributes, (char *[]){"sh", "-c", command, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    if (error)
        embedder_print(embedder_report_file(), "Cannot run /bin/sh: %s\n", strerror(error));
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static void run_commands(const char *message)
{
    embedder_print(embedder_report_file(),
                   "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message,
                   options.on_out_of_memory);
    AUTO_FREE char *commands = xstrdup(options.on_out_of_memory);
    for (char *rest = commands; rest;) {
        AUTO_FREE char *command = expand_command(strsep(&rest, ";"));
        if (command)
            run_command(command);
    }
}

void out_of_memory_report(Thread *t, const char *message)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (!is_reported(message))
        return;
    heap_dump_on_out_of_memory(t, message);
    if (atomic_flag_test_and_set(&reported))
        return;
    if (options.on_out_of_memory && *options.on_out_of_memory) {
        /* So that a command may ask this VM for a thread dump or a heap dump. */
        thread_enter_native(t);
        run_commands(message);
        thread_leave_native(t);
    }
    if (options.crash_on_out_of_memory) {
        embedder_print(embedder_report_file(), "Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        fatal("OutOfMemory encountered: %s", message);
    }
    if (options.exit_on_out_of_memory) {
        embedder_print(embedder_report_file(), "Terminating due to java.lang.OutOfMemoryError: %s\n",
                       message);
        thread_enter_native(t);
        exit(EXIT_STATUS);
    }
}
