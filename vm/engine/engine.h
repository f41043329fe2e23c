/* The execution engine, as the rest of `vm` starts it. runtime/upcalls.h declares how it is called. */
#pragma once

#include "runtime/thread.h"

/* After the options are parsed and the method area exists. Returns null, or what is wrong with -Xopt. */
MUST_USE const char *engine_init(void);

/* Whether -Xopt leaves the pass of that name on. */
bool engine_pass_enabled(const char *name);
