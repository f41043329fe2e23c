/* For an engine whose handlers are functions. Before including this, it defines DISPATCH() and LEAVE(), and
 * what a handler is passed: PARAMETERS, and ARGUMENTS to match. Afterwards it includes functions.inc.
 *
 * The state that no handler changes is in registers that the whole file reserves. The compiler does not save
 * those for the engine's caller, so the entry does, through WITH_FIXED_STATE. */
#pragma once

#include <stdint.h>

#include "vm/run/platform.h"

/* The headers' inline functions have parameters of the same names. */
#pragma GCC diagnostic ignored "-Wshadow"

FILE_REGISTER struct Thread *t THREAD_REGISTER;
FILE_REGISTER uint8_t *heap HEAP_REGISTER;
FILE_REGISTER uintptr_t handlers HANDLERS_REGISTER;

#include "vm/run/dispatch/handler.h"

typedef void Handler(PARAMETERS);

/* Keeps handlers apart, and each one's signature as it is written. */
#define HANDLER(number) static OPAQUE_FUNCTION void handler_##number(PARAMETERS)
#define NEXT_HANDLER() ((Handler *)(NEXT_CELL() + handlers))

#define GO_SLOW(name) return slow_##name(ARGUMENTS)
#define GO_POLL() return run_poll(ARGUMENTS)

/* Runs a statement with another value in one of the file's registers. */
#define WITH_REGISTER(name, value, ...)       \
    do {                                      \
        __typeof__(name) saved_##name = name; \
        name = (value);                       \
        __VA_ARGS__;                          \
        name = saved_##name;                  \
    } while (0)

#define WITH_FIXED_STATE(thread, ...)               \
    WITH_REGISTER(t, thread,                        \
                  WITH_REGISTER(heap, gc_heap_base, \
                                WITH_REGISTER(handlers, (uintptr_t)handler_0 - CELL_BIAS, __VA_ARGS__)))
