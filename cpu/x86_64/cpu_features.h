/* The instructions that only some CPUs have. The C library has asked the CPU for them already, and asking
 * again is slow in a virtual machine. */
#pragma once

#include <nmmintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/platform/x86.h>

/* Attributes of a function that uses vectors of so many bytes, and whether it is worth calling. */
#define CPU_VECTORS_32 __attribute__((target("avx2")))
#define CPU_HAS_VECTORS_32() CPU_FEATURE_ACTIVE(AVX2)
#define CPU_VECTORS_64 __attribute__((target("avx512f")))
/* Processors from before VBMI2 lower their clock for these. */
#define CPU_HAS_VECTORS_64() CPU_FEATURE_ACTIVE(AVX512_VBMI2)

/* Likewise for the steps of CRC32C. */
#define CPU_CRC32C __attribute__((target("sse4.2")))
#define CPU_HAS_CRC32C() CPU_FEATURE_ACTIVE(SSE4_2)
#define CPU_CRC32C_WORD _mm_crc32_u64
#define CPU_CRC32C_BYTE _mm_crc32_u8

/* Moves an even number of bytes with the string instructions, which move whole units of the width that they
 * name. False if they would be slow. */
static inline bool cpu_move_as_string(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    if (!CPU_FEATURE_ACTIVE(ERMS) || (to < from + size_bytes && from < to + size_bytes))
        return false;
    int shift = __builtin_ctzll((uintptr_t)to | (uintptr_t)from | size_bytes | 8);
    size_t count = size_bytes >> shift;
    if (shift == 3)
        __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    else if (shift == 2)
        __asm__ volatile("rep movsl" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    else
        __asm__ volatile("rep movsw" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    return true;
}

/* Which of the levels in tools.ini this CPU has. */
#define CPU_LOWEST_LEVEL_NAME "x86-64-v2"

static inline int cpu_level(void)
{
    bool third = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                 __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    return third ? 3 : 2;
}
