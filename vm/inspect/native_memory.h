/* The process's memory by use, in the layout of HotSpot's native memory tracking. Nothing is tracked: the
 * figures are asked of their owners. */
#pragma once

#include "runtime/stacks/thread.h"

/* Sizes are in units of 2^`shift` bytes, which are called `unit`. May collect. */
void native_memory_describe(Thread *t, Buffer *text, unsigned shift, const char *unit);
