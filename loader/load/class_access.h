/* Access to classes and packages (JVMS 5.4.4). Each check but the security manager's throws a LinkageError.
 */
#pragma once

#include "runtime/stacks/thread.h"

MUST_USE bool access_check_class(Thread *t, const Class *from, const Class *target);
/* That a class being derived may have the direct supertypes that it names (JVMS 5.3.5). */
MUST_USE bool access_check_supertypes(Thread *t, const Class *class);

/* Under a security manager, asks `loader` whether code of that protection domain, which may be null, may see
 * the package of `target`. Throws SecurityException. */
MUST_USE bool access_check_package(Thread *t, const Loader *loader, Ref domain, const Class *target);
/* The same for a class that `from` names. */
MUST_USE bool access_check_named_package(Thread *t, const Class *from, const Class *target);

/* Whether `list` has the name of `class`. It is the body of an attribute of `owner` that lists classes, or is
 * absent. */
bool access_list_names(const Class *owner, Span list, const Class *class);
