/* Finding members through supertypes (JVMS 5.4.3.2 to 5.4.3.4), and selecting methods (5.4.6). */
#pragma once

#include "runtime/classes/class.h"

/* Lookup alone, through supertypes: null if absent. Neither collects. */
Field *lookup_field(const Class *class, const Symbol *name, const Symbol *descriptor);
Method *lookup_method(const Class *class, const Symbol *name, const Symbol *descriptor);

/* The method that a virtual or interface call of `resolved` runs on an instance of `receiver`. Throws
 * AbstractMethodError, IncompatibleClassChangeError and IllegalAccessError, and collects only then. */
MUST_USE Method *select_method(Thread *t, Class *receiver, Method *resolved);
/* The same, but null where that would throw. */
Method *select_method_quietly(const Class *receiver, Method *resolved);
