/* The widest vectors that are worth using, which a CPU may lack. */
#pragma once

#ifdef __x86_64__
#include <sys/platform/x86.h>
#define WIDEST_VECTORS __attribute__((target("avx2")))
#define HAS_WIDEST_VECTORS() CPU_FEATURE_ACTIVE(AVX2)
#else
#define WIDEST_VECTORS
#define HAS_WIDEST_VECTORS() false
#endif
