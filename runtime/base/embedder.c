#include "runtime/base/embedder.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef void (*AbortHook)(void);

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
const void *embedder_library = __ehdr_start;

static int (*print_hook)(FILE *file, const char *format, va_list arguments) = vfprintf;
static void (*exit_hook)(int status);
static _Atomic AbortHook abort_hook;

bool embedder_set_hook(const char *name, void *function)
{
    if (strcmp(name, "vfprintf") == 0)
        print_hook = function ?: (void *)vfprintf;
    else if (strcmp(name, "exit") == 0)
        exit_hook = function;
    else if (strcmp(name, "abort") == 0)
        abort_hook = (AbortHook)function;
    else
        return false;
    return true;
}

int embedder_vprint(FILE *file, const char *format, va_list arguments)
{
    int length = print_hook(file, format, arguments);
    fflush(file);
    return length;
}

int embedder_print(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = embedder_vprint(file, format, arguments);
    va_end(arguments);
    return length;
}

void embedder_exit(int status)
{
    if (exit_hook)
        exit_hook(status);
    exit(status);
}

void embedder_announce_abort(void)
{
    AbortHook hook = atomic_exchange(&abort_hook, NULL);
    if (hook)
        hook();
}
