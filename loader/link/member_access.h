/* Access to fields and methods (JVMS 5.4.4), and the nests that share private ones. Each check throws
 * IllegalAccessError. class_nest_host is declared in upcalls.h, since loading needs it too. */
#pragma once

#include "loader/load/upcalls.h"
#include "runtime/classes/class.h"

/* `named` is the class that the reference names. Checking a private member may load nest hosts. */
MUST_USE bool access_check_field(Thread *t, Class *from, const Class *named, const Field *field);
MUST_USE bool access_check_method(Thread *t, Class *from, const Class *named, const Method *method);
