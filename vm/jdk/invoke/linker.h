/* The Methods that the VM makes up: for the primitives of lambda forms, and as stand-ins. */
#pragma once

#include "runtime/stacks/thread.h"

/* A native method with the class and name of `declared`, a method of the boot loader, which its class does
 * not list. Throws OutOfMemoryError. */
MUST_USE Method *linker_native_twin(Thread *t, const Method *declared, const Symbol *descriptor,
                                    uint16_t flags);

/* The primitive `declared`, for which library_linker_named answers, as a method of that descriptor. Throws
 * OutOfMemoryError. */
MUST_USE Method *linker_method(Thread *t, const Method *declared, const Symbol *descriptor);
