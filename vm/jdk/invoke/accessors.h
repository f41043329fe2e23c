/* From release 21 on, Method.invoke, Constructor.newInstance and Field call a chain of method handles, which
 * takes some 300 classes to build and a call for each link to run. Here the JDK's accessors get a single flat
 * handle instead (flat_handle.h). Their own code still checks, catches and shows in stack traces. */
#pragma once

#include "runtime/stacks/thread.h"

/* Whether the class's calls of invokeExact may meet a flat handle. The JDK gives each of those calls a handle
 * of the right type, so they are linked as invokeBasic. The answer never changes. May collect. */
bool accessors_call_flat_handles(Thread *t, const Class *caller);
