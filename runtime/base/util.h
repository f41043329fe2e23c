/* Small utilities: fatal errors, checked allocation, growable text, time, hashing. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "gc/compiler.h"
#include "gc/vector.h"

/* For broken invariants and failures that Java cannot be told about. Prints to stderr and aborts. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1) COLD;

/* These never return null: running out of C heap for the VM's own records is fatal. */
void *xmalloc(size_t size_bytes) __attribute__((returns_nonnull, malloc));
void *xcalloc(size_t count, size_t size_bytes) __attribute__((returns_nonnull, malloc));
void *xrealloc(void *block, size_t size_bytes) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *xvasprintf(const char *format, va_list arguments)
    __attribute__((returns_nonnull, format(printf, 1, 0)));

/* Frees a local pointer when it goes out of scope. */
#define AUTO_FREE __attribute__((cleanup(auto_free)))
void auto_free(void *pointer_to_pointer);

/* Growable bytes, empty when zeroed, and NUL-terminated after any append. Release with free(buffer.bytes). */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;
void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

int64_t monotonic_nanos(void);

/* For tables in memory only: the value depends on the machine's byte order. */
uint32_t hash_bytes(const void *bytes, size_t length);

/* What follows `prefix` in `text`, or null if `text` does not start with it. */
const char *text_after(const char *text, const char *prefix);

/* Class files are big-endian. */
static inline uint16_t read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u32(const uint8_t *bytes)
{
    return (uint32_t)read_u16(bytes) << 16 | read_u16(bytes + 2);
}
