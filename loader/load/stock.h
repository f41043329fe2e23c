/* Whether classes of the JDK are as it ships them. An intrinsic, or a shortcut for a bootstrap method, stands
 * in for the JDK's code only if neither an agent nor --patch-module has changed what that code would run. */
#pragma once

#include "runtime/classes/class.h"

/* Whether any class of java.base can differ from the image. */
bool stock_may_change(void);
/* Whether these classes of java.base are stock, and so are the basic ones that any code may call (String,
 * Math, Arrays and the like). `names` are separated by spaces, and may be null; one that this release lacks
 * counts as stock. Where classes can be changed at all it loads them to find out, so it may run Java and
 * collect. It never throws: a class that fails to load is not stock. */
bool stock_covers(Thread *t, const char *names);
/* Whether that, or the next, looks at the class. Does not collect. */
bool stock_rests_on(const char *names, const Class *class);

/* The same for a class of the platform loader, and for those of `names` that its module has. That loader
 * reads the image in Java, so these are loaded and compared with it. */
bool stock_covers_platform(Thread *t, const Class *class, const char *names);

/* Called for each class that the boot loader defines from outside the image, before it is published, and for
 * each version of one of its classes. */
void stock_note_class(const Class *class);
