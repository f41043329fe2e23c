/* The engine's part in unloading classes. runtime/upcalls.h declares the rest of it. */
#pragma once

#include "runtime/classes/code.h"

/* Empties the caches that name a class which is no longer strongly reachable, and points every call that goes
 * to one place at its method's present entry. With the world stopped, or before the code is published. */
void clean_calls(Code *code);
/* Only the second of those. */
void repoint_calls(Code *code);
