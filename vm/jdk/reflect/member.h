/* Between the VM's members and java.lang.reflect's. A reflected member's `slot` is its index in its class. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/handle.h"

/* A new Method, or Constructor for <init>. */
MUST_USE Ref reflect_new_executable(Thread *t, Method *method);
MUST_USE Ref reflect_new_field(Thread *t, Field *field);

/* Null if its constructor never ran. Neither collects. */
Method *reflect_method_of(Ref executable);
Field *reflect_field_of(Ref field);
/* The Class[] that a Method or Constructor holds. Does not collect. */
Ref reflect_parameter_types_of(Ref executable);
