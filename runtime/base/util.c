#include "runtime/base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gc/host.h"
#include "runtime/base/embedder.h"

/* jemalloc's calloc has no fast path, and clears a few pages by giving them back to be faulted in again. */
#define MAX_CLEARED_BYTES ((size_t)256 << 10)

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    embedder_print(stderr, "Weft: fatal error: ");
    embedder_vprint(stderr, format, arguments);
    embedder_print(stderr, "\n");
    va_end(arguments);
    abort();
}

void gc_host_fatal(const char *message)
{
    fatal("%s", message);
}

static void *checked(void *block)
{
    if (unlikely(!block))
        fatal("out of native memory");
    return block;
}

void *xmalloc(size_t size_bytes)
{
    return checked(malloc(size_bytes ? size_bytes : 1));
}

void *xcalloc(size_t count, size_t size_bytes)
{
    size_t total_bytes;
    if (__builtin_mul_overflow(count, size_bytes, &total_bytes) || total_bytes > MAX_CLEARED_BYTES)
        return checked(calloc(count, size_bytes));
    void *block = xmalloc(total_bytes);
    explicit_bzero(block, total_bytes); /* The compiler would turn memset back into calloc. */
    return block;
}

void *xrealloc(void *block, size_t size_bytes)
{
    return checked(realloc(block, size_bytes ? size_bytes : 1));
}

char *xstrdup(const char *text)
{
    size_t size_bytes = strlen(text) + 1;
    return memcpy(xmalloc(size_bytes), text, size_bytes);
}

/* Not vasprintf, whose result is in the other C heap. Most texts are short, and are formatted once. */
char *xvasprintf(const char *format, va_list arguments)
{
    char start[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(start, sizeof start, format, arguments);
    size_t size_bytes = (size_t)length + 1;
    char *text = checked(length < 0 ? NULL : malloc(size_bytes));
    if (size_bytes <= sizeof start)
        memcpy(text, start, size_bytes);
    else
        vsnprintf(text, size_bytes, format, again);
    va_end(again);
    return text;
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

void auto_free(void *pointer_to_pointer)
{
    free(*(void **)pointer_to_pointer);
}

void buffer_append(Buffer *buffer, const void *bytes, size_t length)
{
    size_t needed = buffer->length + length + 1;
    if (needed > buffer->capacity) {
        buffer->capacity = needed < 64 ? 128 : needed * 2;
        buffer->bytes = xrealloc(buffer->bytes, buffer->capacity);
    }
    if (length)
        memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_append(buffer, text, strlen(text));
    free(text);
}

int64_t monotonic_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Folding the two halves of a full product lets every input bit reach every output bit. */
static uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    __uint128_t product = (__uint128_t)(hash ^ word) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint32_t hash_bytes(const void *bytes, size_t length)
{
    const uint8_t *start = bytes;
    uint64_t hash = hash_mix(0x243f6a8885a308d3U, length);
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++)
            word = word << 8 | start[i];
        return (uint32_t)hash_mix(hash, word);
    }
    for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
        memcpy(&word, start + i, sizeof word);
        hash = hash_mix(hash, word);
    }
    memcpy(&word, start + length - sizeof word, sizeof word); /* May overlap the word before. */
    return (uint32_t)hash_mix(hash, word);
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}
