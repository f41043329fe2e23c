/* Arithmetic, time, threads and fatal errors for the collector, which depends on no other layer. */
#pragma once

#include "gc/compiler.h"
#include "gc/ref.h"
#include "gc/vector.h"

#include <pthread.h>

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define MICROSECOND ((uint64_t)1000)
#define MILLISECOND ((uint64_t)1000000)
#define SECOND ((uint64_t)1000000000)

/* A stretch of the heap. */
typedef struct {
    Ref start;
    uint32_t words;
} Extent;

typedef VECTOR(Ref) RefList;
typedef VECTOR(Extent) ExtentList;

/* Prints the message and aborts. For a broken invariant, or when the system refuses what a cycle needs. */
COLD _Noreturn void gc_fatal(const char *format, ...) PRINTF_LIKE(1);
/* Like realloc, but never null. */
void *gc_reallocate(void *memory, size_t size_bytes) __attribute__((returns_nonnull));
/* Zeroed, and never null. */
void *gc_zeroed(size_t size_bytes) __attribute__((returns_nonnull));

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
/* The processor time of the calling thread. It takes a system call. */
uint64_t gc_thread_cpu_nanos(void);

/* Starts a detached thread that takes no signals. Returns 0 or an error number. */
MUST_USE int gc_start_thread(void *(*run)(void *), const char *name);

/* Sleeps unless `*word` differs from `expected`. May return early. */
void gc_futex_wait(_Atomic uint32_t *word, uint32_t expected);
/* The same, at most until that time of gc_nanos. */
void gc_futex_wait_until(_Atomic uint32_t *word, uint32_t expected, uint64_t deadline_nanos);
void gc_futex_wake_all(_Atomic uint32_t *word);

/* For stress mode. The next number of a fixed sequence. */
uint64_t gc_next_random(uint64_t *position);
/* Now and then gives up the processor, to widen the window of a race. */
void gc_yield_at_random(void);
