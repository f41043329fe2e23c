/* Helpful NullPointerException messages (JEP 358), worded as HotSpot's. */
#pragma once

#include "runtime/classes/class.h"

/* What the instruction at `bci` could not do, and what was null. Null if it is not one that meets a null
 * itself, as when a program builds the exception. The caller frees it. Does not collect. */
char *null_message(const Method *method, uint32_t bci);
