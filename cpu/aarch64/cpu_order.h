/* Ordering memory beyond what C's atomics say. docs/memory-model.md explains each use. This CPU reorders
 * freely, and an acquire waits for the thread's earlier releases: two for each store of a reference. */
#pragma once

#include <stdbool.h>

/* A load that is ordered before the accesses whose addresses are computed from its value, and that pairs
 * with cpu_publish_to_all as an acquire does with a release. It is a plain `ldr`, which the compiler keeps in
 * its place. */
#define CPU_LOAD_LIGHT(Type, at)                    \
    ({                                              \
        Type light_ = *(const volatile Type *)(at); \
        __atomic_signal_fence(__ATOMIC_ACQUIRE);    \
        light_;                                     \
    })

/* A thread whose CPU_LOAD_LIGHT sees a store that follows this also sees all that came before it. It is a
 * system call, which has every CPU that is running one of our threads execute a full fence. */
void cpu_publish_to_all(void);

/* Whether the system lets that work. */
bool cpu_can_publish_to_all(void);

/* Keeps a plain load after this thread's sequentially consistent stores, which only an acquire waits for. */
static inline void cpu_await_volatile_stores(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* A sequentially consistent fence. */
static inline __attribute__((always_inline)) void cpu_full_fence(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Idles for some tens of cycles, in a thread that is waiting for another. `yield` takes no time at all on a
 * core that runs one thread. */
static inline void cpu_relax(void)
{
    __asm__ volatile("isb" : : : "memory");
}
