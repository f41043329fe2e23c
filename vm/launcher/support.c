#include "vm/launcher/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void launcher_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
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
