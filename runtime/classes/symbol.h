/* Interned modified UTF-8: equal names are the same pointer. Any thread may call these, and none collects.
 *
 * A symbol that was ever interned stays for good. One that was only held is freed by a collection after its
 * last release. A class holds the symbols of its pool, and a loader those of its tables. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gc/compiler.h"

typedef struct Symbol {
    uint32_t hash;
    uint32_t length;
    _Atomic uint32_t holds; /* Private to symbol.c; 0 in a symbol that stays. */
    char text[];            /* NUL-terminated. */
} Symbol;

const Symbol *symbol_intern(const char *text, size_t length);
const Symbol *symbol_from(const char *text);
/* Null if there is no such symbol. Hold the result to keep it across anything that may collect. */
const Symbol *symbol_find(const char *text, size_t length);

/* For names that programs supply, which must not pile up. The caller releases the result. */
const Symbol *symbol_hold_text(const char *text, size_t length);
/* These two accept null. */
const Symbol *symbol_hold(const Symbol *symbol);
void symbol_release(const Symbol *symbol);

/* Releases a local variable's symbol when it goes out of scope. */
#define AUTO_RELEASE __attribute__((cleanup(symbol_auto_release)))
static inline void symbol_auto_release(const Symbol *const *symbol)
{
    symbol_release(*symbol);
}

/* Call before there is a second thread, if symbols are ever to be freed. `check` tells whether the calling
 * thread keeps the world from stopping. */
void symbol_set_reader_check(bool (*check)(void));
/* How many symbols symbol_free_unused would look at. */
size_t symbol_unused_count(void);
/* With the world stopped. */
void symbol_free_unused(void);

/* Evaluates `compute` until it is nonzero, and from then on yields that value. Threads may race, so it must
 * give them all the same answer. */
#define CACHED(Type, compute) CACHED_NUMBERED(Type, compute, __COUNTER__)
/* Each use gets names of its own, so that one may lie inside another. Its load pairs with its store. */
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
