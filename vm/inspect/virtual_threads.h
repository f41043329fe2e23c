/* The virtual threads that the class library keeps track of. The VM has no list of its own. */
#pragma once

#include "runtime/stacks/thread.h"

/* With the world stopped. Runs no Java and needs no room in the heap, so it works whatever the program's
 * state. It may visit a thread twice. Those of a StructuredTaskScope are left out, and under
 * -Djdk.trackAllThreads=false so are those that no executor started. */
void virtual_threads_visit(void (*visit)(Ref thread, void *context), void *context);
