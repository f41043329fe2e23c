/* The tables that a class inherits and extends. Its display lists its superclasses by depth, from Object
 * down, so that a subtype test is one comparison; its secondary supertypes are its interfaces and the
 * superclasses too deep for the display; its vtable has a slot for each virtual method. */
#pragma once

#include "runtime/classes/class.h"

/* Fills in the display and the secondary supertypes of a class or interface. */
void hierarchy_build(Class *class);
/* The same for an array, given all its proper supertypes and the direct one that its display continues. */
void hierarchy_build_array(Class *class, const Class *parent, const uint32_t *supertypes, uint32_t count);
/* The vtable has room for the superclass's slots and one for each method. Returns null, or the final method
 * that the class tries to override. */
MUST_USE Method *vtable_build(Class *class);
/* Tells the engine of the methods that `class` overrides. May collect. */
void vtable_announce(Thread *t, const Class *class);
