/* Loader constraints (JVMS 5.3.4): classes of two loaders that meet at a member must mean the same classes by
 * the names in its descriptor. Each check throws LinkageError, and collects only then. */
#pragma once

#include "loader/records.h"

MUST_USE bool constraints_check_field(Thread *t, const Class *from, const Field *field);
MUST_USE bool constraints_check_method(Thread *t, const Class *from, const Method *method);
/* For the methods that `class` selects in place of those of its supertypes. */
MUST_USE bool constraints_check_overrides(Thread *t, const Class *class);

/* Whether `loader` may record `class` under its name, which it then must do. If not, `*rival` is the class
 * that a constraint demands. */
bool constraints_admit_locked(Thread *t, Loader *loader, Class *class, Class **rival);
bool constraints_throw_rival(Thread *t, const Loader *loader, const Class *class, const Class *rival) COLD;

/* Unloading: every dead loader abandons its constraints, then every live one forgets those and the dead
 * classes, and then the dead ones free theirs. */
void constraints_abandon_locked(Loader *loader);
void constraints_forget_dead_locked(Loader *loader);
void constraints_free(Loader *loader);
