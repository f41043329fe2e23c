/* Which engine runs, by the options. */
#pragma once

#include "gc/compiler.h"

/* Sets and prepares `engine_run`, before any code is decoded. Returns null, or what is wrong. */
MUST_USE const char *engine_choose(void);
