/* Ordering memory beyond what C's atomics say. docs/memory-model.md explains each use. This CPU keeps all
 * accesses in order but a load after a store, so only the compiler has to be held back. */
#pragma once

#include <stdbool.h>

/* A load that is ordered before the accesses whose addresses are computed from its value, and that pairs
 * with cpu_publish_to_all as an acquire does with a release. */
#define CPU_LOAD_LIGHT(Type, at) __atomic_load_n((const Type *)(at), __ATOMIC_ACQUIRE)

/* A thread whose CPU_LOAD_LIGHT sees a store that follows this also sees all that came before it. */
static inline void cpu_publish_to_all(void)
{
    __atomic_signal_fence(__ATOMIC_RELEASE);
}

/* Whether the system lets that work. */
static inline bool cpu_can_publish_to_all(void)
{
    return true;
}

/* Keeps a plain load after this thread's sequentially consistent stores. Here those stores see to that. */
static inline void cpu_await_volatile_stores(void)
{
}

/* A sequentially consistent fence. Clang would make it an mfence, which takes several times as long as the
 * locked instruction that GCC uses. */
static inline __attribute__((always_inline)) void cpu_full_fence(void)
{
#ifdef __clang__
    __asm__ volatile("lock orq $0, (%%rsp)" ::: "memory", "cc");
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

/* Idles for some tens of cycles, in a thread that is waiting for another. */
static inline void cpu_relax(void)
{
    __builtin_ia32_pause();
}
