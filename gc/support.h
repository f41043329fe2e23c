/* Lists, time and fatal errors for the collector, which depends on no other layer. */
#pragma once

#include "gc/compiler.h"
#include "gc/ref.h"

#include <pthread.h>

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define MICROSECOND ((uint64_t)1000)
#define MILLISECOND ((uint64_t)1000000)
#define SECOND ((uint64_t)1000000000)

/* A growable array, empty when zeroed. */
#define GC_LIST(Item)            \
    struct {                     \
        __typeof__(Item) *items; \
        size_t count, capacity;  \
    }

#define GC_PUSH(list, ...)                                                                                  \
    (*(__typeof__((list)->items))gc_list_append((void **)&(list)->items, &(list)->count, &(list)->capacity, \
                                                sizeof(__typeof__(*(list)->items))) = (__VA_ARGS__))
#define GC_POP(list) ((list)->items[--(list)->count])
#define GC_EACH(item, list)                                \
    for (__typeof__(*(list)->items) *item = (list)->items; \
         (item) && (item) != (list)->items + (list)->count; (item)++)

typedef struct {
    Ref start;
    uint32_t words;
} Span;

typedef GC_LIST(Ref) RefList;
typedef GC_LIST(Span) SpanList;

/* Prints the message and aborts. For a broken invariant, or when the system refuses what a cycle needs. */
COLD _Noreturn void gc_fatal(const char *format, ...) PRINTF_LIKE(1);
/* Like realloc, but never null. */
void *gc_reallocate(void *memory, size_t size_bytes) __attribute__((returns_nonnull));
/* Zeroed, and never null. */
void *gc_zeroed(size_t size_bytes) __attribute__((returns_nonnull));

static inline void *gc_list_append(void **items, size_t *count, size_t *capacity, size_t item_bytes)
{
    if (unlikely(*count == *capacity)) {
        *capacity = *capacity ? *capacity * 2 : 64;
        *items = gc_reallocate(*items, *capacity * item_bytes);
    }
    return (uint8_t *)*items + (*count)++ * item_bytes;
}

static inline size_t gc_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t gc_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* a - b, or 0 if that is negative. */
static inline size_t gc_excess(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

uint64_t gc_nanos(void);

/* Starts a detached thread that takes no signals. Returns 0 or an error number. */
MUST_USE int gc_start_thread(void *(*run)(void *), const char *name);

/* Sleeps unless `*word` differs from `expected`. May return early. */
void gc_futex_wait(_Atomic uint32_t *word, uint32_t expected);
void gc_futex_wake_all(_Atomic uint32_t *word);
