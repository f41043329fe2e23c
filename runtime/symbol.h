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
#define CACHED(Type, compute)                                                         \
    ({                                                                                \
        static Type _Atomic cached_;                                                  \
        Type cached_value_ = atomic_load_explicit(&cached_, memory_order_acquire);    \
        if (unlikely(!cached_value_)) {                                               \
            cached_value_ = (compute);                                                \
            if (cached_value_)                                                        \
                atomic_store_explicit(&cached_, cached_value_, memory_order_release); \
        }                                                                             \
        cached_value_;                                                                \
    })

#define SYMBOL(literal) CACHED(const Symbol *, symbol_intern("" literal, sizeof(literal) - 1))
