/* The state that no handler changes, in registers that the whole file reserves. The compiler does not save
 * those for the engine's caller, so the entry does, through WITH_FIXED_STATE. Include this first. */
#pragma once

#include <stdint.h>

#include "vm/run/platform.h"

/* The headers' inline functions have parameters of the same names. */
#pragma GCC diagnostic ignored "-Wshadow"

FILE_REGISTER(struct Thread *t, THREAD);
FILE_REGISTER(uint8_t *heap, HEAP);
FILE_REGISTER(uintptr_t handlers, HANDLERS); /* Whatever the engine finds them from. */

/* Runs a statement with another value in one of the file's registers. */
#define WITH_REGISTER(name, value, ...)       \
    do {                                      \
        __typeof__(name) saved_##name = name; \
        name = (value);                       \
        __VA_ARGS__;                          \
        name = saved_##name;                  \
    } while (0)

#define WITH_FIXED_STATE(thread, handlers_value, ...) \
    WITH_REGISTER(t, thread,                          \
                  WITH_REGISTER(heap, gc_heap_base, WITH_REGISTER(handlers, handlers_value, __VA_ARGS__)))
