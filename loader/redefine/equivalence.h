/* Whether a redefinition has left a method as it was. */
#pragma once

#include "runtime/classes/class.h"

/* True if their code is the same but for indexes into their pools, at which those have equal constants. Does
 * not collect. */
bool methods_are_equivalent(const Method *first, const Method *second);
