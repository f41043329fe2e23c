/* The methods that linking makes once for each descriptor and shares between all classes: linker primitives
 * and concatenations. They belong to boot classes, so they are never unloaded. Nothing here collects. */
#pragma once

#include "runtime/classes/class.h"

/* Null if there is none yet. */
Method *shared_methods_find(const Symbol *name, const Symbol *descriptor);
/* Racing threads may add equivalent methods; either one serves. */
void shared_methods_add(Method *method);
