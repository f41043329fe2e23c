/* An intrinsic stands for a method's bytecode and for all that this calls, where a debugger may have a trap.
 */
#pragma once

#include "runtime/classes/class.h"

/* Whether that code may use a member of `holder`. It is judged by the name and descriptor, so this errs on
 * the side of yes. Loads nothing, and does not collect. */
bool intrinsic_reaches(const Method *replaced, const Class *holder, const Symbol *name,
                       const Symbol *descriptor);
