/* Linking a class (JVMS 5.4). */
#pragma once

#include "runtime/classes/class.h"

/* Verifies and prepares a class and its supertypes (JVMS 5.4). */
MUST_USE bool class_link(Thread *t, Class *class);
/* Throws StackOverflowError if the C stack has no room to recurse into the supertypes of `class`. */
MUST_USE bool class_check_depth(Thread *t, const Class *class);
