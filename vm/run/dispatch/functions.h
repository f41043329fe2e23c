/* For an engine whose handlers are functions. Before including this, it defines DISPATCH() and LEAVE(), and
 * what a handler is passed: PARAMETERS, and ARGUMENTS to match. Afterwards it includes functions.inc. */
#pragma once

#include "vm/run/dispatch/handler.h"

typedef STATE_CONVENTION void Handler(PARAMETERS);

/* Keeps handlers apart, and each one's signature as it is written. */
#define HANDLER(number) static OPAQUE_FUNCTION STATE_CONVENTION void handler_##number(PARAMETERS)
#define HANDLERS_BASE ((uintptr_t)handler_0 - CELL_BIAS)
#define NEXT_HANDLER() ((Handler *)(NEXT_CELL() + handlers))

#define GO_SLOW(name) TAIL_CALL slow_##name(ARGUMENTS)
#define GO_POLL() TAIL_CALL run_poll(ARGUMENTS)
