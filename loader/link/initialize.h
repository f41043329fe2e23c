/* Initialising a class (JVMS 5.5). runtime/upcalls.h declares class_initialize. */
#pragma once

#include "runtime/classes/class.h"

/* Whether `t` is running the class's initialiser. Does not collect. */
bool class_is_initializing_here(const Thread *t, const Class *class);
/* Initialises a class for `new`. An abstract class, interface, array or primitive throws `error_class`. */
MUST_USE bool class_prepare_instantiation(Thread *t, Class *class, const char *error_class);
