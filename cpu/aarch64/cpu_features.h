/* The instructions that only some CPUs have. */
#pragma once

#include <arm_acle.h>
#include <stdbool.h>
#include <sys/auxv.h>

/* Attributes of a function that uses vectors of so many bytes, and whether it is worth calling. Those of
 * Advanced SIMD have 16. */
#define CPU_VECTORS_32
#define CPU_HAS_VECTORS_32() false
#define CPU_VECTORS_64
#define CPU_HAS_VECTORS_64() false

/* Likewise for the steps of CRC32C. */
#define CPU_CRC32C __attribute__((target("+crc")))
#define CPU_HAS_CRC32C() (getauxval(AT_HWCAP) & HWCAP_CRC32)
#define CPU_CRC32C_WORD(crc, word) __crc32cd((uint32_t)(crc), word)
#define CPU_CRC32C_BYTE __crc32cb

/* There are no string instructions. */
#define cpu_move_as_string(to, from, size_bytes) false

/* Which of the levels in tools.ini this CPU has. */
#define CPU_LOWEST_LEVEL_NAME "armv8-a"

static inline int cpu_level(void)
{
    return getauxval(AT_HWCAP) & HWCAP_ATOMICS ? 1 : 0;
}
