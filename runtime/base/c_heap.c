/* With --wrap=NAME, the linker sends calls of NAME to __wrap_NAME, and calls of __real_NAME to NAME. */
#include "runtime/base/c_heap.h"

#include <stdio.h>
#include <string.h>

#include "runtime/base/util.h"

#define WRAP(Result, name, ...)                                  \
    Result real_##name(__VA_ARGS__) __asm__("__real_" #name);    \
    Result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    Result wrapped_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size_bytes)
{
    return weft_malloc ? weft_malloc(size_bytes) : real_malloc(size_bytes);
}

WRAP(void *, calloc, size_t count, size_t size_bytes)
{
    return weft_calloc ? weft_calloc(count, size_bytes) : real_calloc(count, size_bytes);
}

WRAP(void *, realloc, void *block, size_t size_bytes)
{
    return weft_realloc ? weft_realloc(block, size_bytes) : real_realloc(block, size_bytes);
}

WRAP(void, free, void *block)
{
    if (weft_free)
        weft_free(block);
    else
        real_free(block);
}

WRAP(ssize_t, getdelim, char **line, size_t *capacity, int delimiter, FILE *file)
{
    char *text = NULL;
    ssize_t length = real_getdelim(&text, &(size_t){0}, delimiter, file);
    if (length >= 0) {
        *capacity = (size_t)length + 1;
        *line = memcpy(xrealloc(*line, *capacity), text, *capacity);
    }
    real_free(text);
    return length;
}

/* What the C library's header turns getline into, when optimising. */
WRAP(ssize_t, __getdelim, char **line, size_t *capacity, int delimiter, FILE *file)
{
    return wrapped_getdelim(line, capacity, delimiter, file);
}

WRAP(ssize_t, getline, char **line, size_t *capacity, FILE *file)
{
    return wrapped_getdelim(line, capacity, '\n', file);
}

void *process_malloc(size_t size_bytes)
{
    return real_malloc(size_bytes);
}

void *process_realloc(void *block, size_t size_bytes)
{
    return real_realloc(block, size_bytes);
}

void process_free(void *block)
{
    real_free(block);
}
