/* Finds a cycle of supertypes whose classes several threads are deriving. Each thread holds its loader's lock
 * for one name, so asking the loader for the next class of the cycle would wait for ever (JVMS 5.3.5). */
#pragma once

#include "runtime/classes/class.h"

/* A class under derivation, and the supertype that it is about to ask its loader for. */
typedef struct SupertypeWait {
    const Loader *loader;
    const Symbol *class_name, *supertype_name;
    struct SupertypeWait *next;
} SupertypeWait;

/* Records the wait until cycles_end_wait. False, with nothing recorded, if the supertype itself waits for
 * the class, directly or through others. Neither collects. */
MUST_USE bool cycles_begin_wait(SupertypeWait *wait);
void cycles_end_wait(SupertypeWait *wait);
