/* The growable array of every layer. It lives here because `gc` is the lowest. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Empty when zeroed. Release it with free(vector.items). */
#define VECTOR(Type)              \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }
#define VECTOR_PUSH(vector, ...)                                                                           \
    do {                                                                                                   \
        if ((vector)->count == (vector)->capacity)                                                         \
            (vector)->items = vector_grow((vector)->items, &(vector)->capacity, sizeof(*(vector)->items)); \
        (vector)->items[(vector)->count] = __VA_ARGS__;                                                    \
        (vector)->count++;                                                                                 \
    } while (0)
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
/* Points `item` at each in turn. The vector must not grow meanwhile. */
#define VECTOR_EACH(item, vector)                              \
    for (__typeof__(*(vector)->items) *item = (vector)->items; \
         (item) && (item) != (vector)->items + (vector)->count; (item)++)

void *vector_grow(void *items, uint32_t *capacity, size_t item_bytes) __attribute__((returns_nonnull));
