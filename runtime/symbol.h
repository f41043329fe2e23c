/* Interned modified UTF-8: equal names are the same pointer. Any thread may call these, and none collects. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "gc/compiler.h"

typedef struct Symbol {
    uint32_t hash;
    uint32_t length;
    char text[]; /* NUL-terminated. */
} Symbol;

const Symbol *symbol_intern(const char *text, size_t length);
const Symbol *symbol_from(const char *text);
/* Null if nothing was interned under that text. For names that programs supply, which must not pile up. */
const Symbol *symbol_find(const char *text, size_t length);

/* Evaluates `compute` until it is nonzero, and from then on yields that value. Threads may race, so it must
 * give them all the same answer. */
#define CACHED(Type, compute) CACHED_NUMBERED(Type, compute, __COUNTER__)
/* Each use gets names of its own, so that one may lie inside another. */
#define CACHED_NUMBERED(Type, compute, number) CACHED_PASTED(Type, compute, number)
#define CACHED_PASTED(Type, compute, number) CACHED_IN(Type, compute, cache_##number, cached_##number)
#define CACHED_IN(Type, compute, cache, value)                                \
    ({                                                                        \
        static Type _Atomic cache;                                            \
        Type value = atomic_load_explicit(&(cache), memory_order_acquire);    \
        if (unlikely(!(value))) {                                             \
            (value) = (compute);                                              \
            if (value)                                                        \
                atomic_store_explicit(&(cache), value, memory_order_release); \
        }                                                                     \
        value;                                                                \
    })

#define SYMBOL(literal) CACHED(const Symbol *, symbol_intern("" literal, sizeof(literal) - 1))
