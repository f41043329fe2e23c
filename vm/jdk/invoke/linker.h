/* The Methods that stand for the primitives of lambda forms. */
#pragma once

#include "runtime/stacks/thread.h"

/* The primitive `declared`, for which library_linker_named answers, as a method of that descriptor. Throws
 * OutOfMemoryError. */
MUST_USE Method *linker_method(Thread *t, const Method *declared, const Symbol *descriptor);
