/* What a benchmark asks of the optimiser: which methods are inlined, and which are blackholes, whose
 * arguments must be worked out though nothing uses them. */
#pragma once

#include "runtime/stacks/thread.h"

/* Marks the methods of a class that is being linked. Can throw. */
MUST_USE bool hints_apply(Thread *t, Class *class);
/* Whether the body of `method` is to be one of the instructions that consume a value. */
bool hints_is_blackhole(const Method *method);
