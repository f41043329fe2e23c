/* Resolves first-level instructions when they first run, and patches them in place.
 * Each function acts on the instruction at the thread's PC register, and can throw. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/code/op.h"

/* Returns the Op to run it as. While the class that it needs is being initialised, the cell stays as it is.
 */
Op link_site(Thread *t);
/* Turns an inline cache that missed into a profiled call, and returns that Op. */
Op link_cache_miss(Thread *t);
/* Checks, selects for and records a class that a profiled call has not seen. */
MUST_USE bool link_new_receiver(Thread *t, Class *class);
