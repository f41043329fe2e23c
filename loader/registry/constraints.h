/* Loader constraints (JVMS 5.3.4): classes of two loaders that meet at a member must mean the same classes by
 * the names in its descriptor. */
#pragma once

#include "runtime/classes/class.h"

/* Imposes a constraint for each class name in `descriptor`. Returns null, or the name on which the two
 * classes' loaders disagree, which the caller frees. */
char *constraints_impose(const Class *first, const Class *second, const Symbol *descriptor);
/* The next class name in a descriptor that two loaders could disagree on, or null. They cannot on a java.*
 * name, since the only loaders that may define one share no package. */
const char *constraints_next_disputable(const char *rest);

/* Whether `loader` may record `class` under its name, which it then must do. If not, `*rival` is the class
 * that a constraint demands. */
bool constraints_admit_locked(Thread *t, Loader *loader, Class *class, Class **rival);
bool constraints_throw_rival(Thread *t, const Loader *loader, const Class *class, const Class *rival) COLD;

/* Unloading: every dead loader abandons its constraints, then every live one forgets those and the dead
 * classes, and then the dead ones free theirs. */
void constraints_abandon_locked(Loader *loader);
void constraints_forget_dead_locked(Loader *loader);
void constraints_free(Loader *loader);
