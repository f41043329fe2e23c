/* What loading asks of the folders of `loader` above it. Its other ways up are those of
 * runtime/upcalls.h: a loader written in Java runs any code, which links and initialises classes. */
#pragma once

#include "runtime/classes/class.h"

/* Defined in link, since it resolves a class. */

/* Validates the NestHost attribute at the first call; on failure a class is its own host. Only a
 * VirtualMachineError is thrown. */
MUST_USE Class *class_nest_host(Thread *t, Class *class);
