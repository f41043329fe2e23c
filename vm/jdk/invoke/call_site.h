/* Linking call sites and resolving the constants of method handles. vm/code/upcalls.h declares the part that
 * the engine calls. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/thread.h"
#include "vm/code/upcalls.h"
#include "vm/native/builtin.h"

/* Whether linking added this method to a generated class for its own use. Reflection leaves it out. */
bool link_is_generated_helper(const Method *method);
/* The builtin behind a native method of a class that linking generated; null for any other method. */
Builtin link_generated_builtin(const Method *method);
