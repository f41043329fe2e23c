/* The formatted output that the JDK's libraries take from the VM. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include "gc/compiler.h"
#include "runtime/base/embedder.h"

/* Unlike vsnprintf, returns -1 if the text does not fit. */
EXPORT int jio_vsnprintf(char *text, size_t capacity, const char *format, va_list arguments)
{
    if ((intptr_t)capacity <= 0)
        return -1;
    int length = vsnprintf(text, capacity, format, arguments);
    return length >= 0 && (size_t)length < capacity ? length : -1;
}

EXPORT int jio_snprintf(char *text, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(text, capacity, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return embedder_vprint(file, format, arguments);
}

EXPORT int jio_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = embedder_vprint(file, format, arguments);
    va_end(arguments);
    return length;
}
