/* The compiler attributes that every layer uses. They live here because `gc` is the lowest layer. */
#pragma once

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define MUST_USE __attribute__((warn_unused_result))
#define COLD __attribute__((cold))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#ifdef __clang__
#define COMPILER_NAME "clang " __clang_version__
#else
#define COMPILER_NAME "gcc " __VERSION__
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* `alignment` is a power of two. */
#define ALIGN_UP(value, alignment) (((value) + ((alignment)-1)) & ~(__typeof__((value) + 0))((alignment)-1))
