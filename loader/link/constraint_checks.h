/* The loader constraints that resolution and overriding impose (JVMS 5.3.4). Each check throws
 * LinkageError, and collects only then. */
#pragma once

#include "runtime/classes/class.h"

MUST_USE bool constraints_check_field(Thread *t, const Class *from, const Field *field);
MUST_USE bool constraints_check_method(Thread *t, const Class *from, const Method *method);
/* For the methods that `class` selects in place of those of its supertypes. */
MUST_USE bool constraints_check_overrides(Thread *t, const Class *class);
