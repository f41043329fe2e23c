/* Finding the handler of an exception. */
#pragma once

#include "runtime/stacks/thread.h"

/* Moves the thread to the handler of its pending exception, or out of the engine at the first entry frame.
 * May collect. */
void unwind(Thread *t);
