/* Access control (JVMS 5.4.4). Each check throws a LinkageError. */
#pragma once

#include "runtime/thread.h"

MUST_USE bool access_check_class(Thread *t, const Class *from, const Class *target);
/* `named` is the class that the reference names. Checking a private member may load nest hosts. */
MUST_USE bool access_check_field(Thread *t, Class *from, const Class *named, const Field *field);
MUST_USE bool access_check_method(Thread *t, Class *from, const Class *named, const Method *method);
/* That a class being derived may have the direct supertypes that it names (JVMS 5.3.5). */
MUST_USE bool access_check_supertypes(Thread *t, const Class *class);
