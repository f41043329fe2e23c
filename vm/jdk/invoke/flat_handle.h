/* A flat handle does in one generated method what the JDK builds from a direct handle and its adapters for an
 * accessor of core reflection: it casts, unboxes, calls or accesses, and boxes. That method is shared by all
 * members of one shape, and reads the classes, the target and the offset from the handle.
 *
 * It is a method handle only as far as invokeBasic looks: it has no type, and no constructor has run on it or
 * its parts. So it must never reach a program, nor java.lang.invoke. Both functions can throw. */
#pragma once

#include "runtime/stacks/handle.h"

/* For a method: (Object receiver, Object...)Object, where a static method ignores the receiver, and any other
 * trusts it. For a constructor: (Object...)Object, which allocates a `holder`. More than three arguments come
 * as one array. `types` is the Class[] of the parameters. */
MUST_USE Ref flat_handle_for_call(Thread *t, Method *method, Class *holder, Handle types);

/* ([Object receiver])T or ([Object receiver], T)void, where T is the field's type if primitive, else Object.
 */
MUST_USE Ref flat_handle_for_field(Thread *t, const Field *field, const Class *type, bool writes);
