#include "gc/memory/support.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void gc_fatal(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "weft: fatal error in the collector: %s\n", message);
    abort();
}

static void *require_memory(void *memory, size_t size_bytes)
{
    if (!memory)
        gc_fatal("no native memory for %zu bytes of its tables", size_bytes);
    return memory;
}

void *gc_reallocate(void *memory, size_t size_bytes)
{
    return require_memory(realloc(memory, size_bytes), size_bytes);
}

void *gc_zeroed(size_t size_bytes)
{
    return require_memory(calloc(1, size_bytes), size_bytes);
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

uint64_t gc_nanos(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t gc_thread_cpu_nanos(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

int gc_start_thread(void *(*run)(void *), const char *name)
{
    /* Faults stay deliverable, so that the crash handler reports them. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGILL);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (error)
        return error;
    pthread_setname_np(thread, name);
    return pthread_detach(thread);
}

void gc_futex_wait(_Atomic uint32_t *word, uint32_t expected)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

void gc_futex_wait_until(_Atomic uint32_t *word, uint32_t expected, uint64_t deadline_nanos)
{
    struct timespec deadline = {(time_t)(deadline_nanos / SECOND), (long)(deadline_nanos % SECOND)};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, &deadline, NULL, FUTEX_BITSET_MATCH_ANY);
}

void gc_futex_wake_all(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

/* The SplitMix64 generator. */
uint64_t gc_next_random(uint64_t *position)
{
    uint64_t x = (*position += UINT64_C(0x9e3779b97f4a7c15));
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

void gc_yield_at_random(void)
{
    static _Thread_local uint64_t position;
    if (gc_next_random(&position) % 16384 == 0)
        sched_yield();
}
