/* The classes that have no class file: primitives and arrays. runtime/upcalls.h declares
 * class_array_of. */
#pragma once

#include "runtime/classes/class.h"

/* Makes the primitive classes and their arrays. */
MUST_USE bool array_create_primitives(Thread *t);
/* Any BasicType but TYPE_REF. */
Class *class_primitive(BasicType type);
