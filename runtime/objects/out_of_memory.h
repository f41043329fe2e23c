/* What the operator has asked to happen when the VM first runs out of memory. */
#pragma once

#include "runtime/stacks/thread.h"

/* Called before an OutOfMemoryError with this message is made. May collect, and may end the process. */
void out_of_memory_report(Thread *t, const char *message) COLD;
