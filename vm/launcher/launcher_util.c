#include "vm/launcher/launcher_util.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list arguments)
{
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void launcher_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    exit(1);
}

void launcher_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
}

char *launcher_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        launcher_fail("out of memory");
    return text;
}

void launcher_free(void *pointer_to_pointer)
{
    free(*(void **)pointer_to_pointer);
}

char *launcher_read_link(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : launcher_format("%.*s", (int)length, target);
}

char *launcher_parent(const char *path)
{
    return launcher_format("%.*s", (int)((strrchr(path, '/') ?: path) - path), path);
}
