#include "runtime/objects/out_of_memory.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/embedder.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"

#define EXIT_STATUS 3

/* As on HotSpot, a lack of threads, direct buffers or C heap is left to the program. */
static bool is_reported(const char *message)
{
    return message && (strcmp(message, "Java heap space") == 0 || strcmp(message, "Metaspace") == 0 ||
                       strcmp(message, "Requested array size exceeds VM limit") == 0);
}

static PRINTF_LIKE(1) void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *line = xvasprintf(format, arguments);
    va_end(arguments);
    embedder_print(options_report_file(), "%s\n", line);
}

void out_of_memory_report(Thread *t, const char *message)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (!is_reported(message))
        return;
    heap_dump_on_out_of_memory(t, message);
    if (atomic_flag_test_and_set(&reported))
        return;
    if (options.on_out_of_memory.expanded.count) {
        /* So that a command may ask this VM for a thread dump or a heap dump. */
        thread_enter_native(t);
        print_line("#\n# java.lang.OutOfMemoryError: %s", message);
        shell_commands_run(&options.on_out_of_memory, "OnOutOfMemoryError", print_line);
        thread_leave_native(t);
    }
    if (options.crash_on_out_of_memory) {
        embedder_print(options_report_file(), "Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        fatal("OutOfMemory encountered: %s", message);
    }
    if (options.exit_on_out_of_memory) {
        embedder_print(options_report_file(), "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        shutdown_stop_threads(t);
        exit(EXIT_STATUS);
    }
}
