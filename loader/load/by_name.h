/* Finding a class by name through a loader (JVMS 5.3). Names are internal ("p/C", "[Lp/C;"). */
#pragma once

#include "runtime/classes/class.h"

/* A class that `loader` defined or initiated, or null. Does not collect. */
Class *loader_find_loaded(Loader *loader, const Symbol *name);
/* The class that `loader` is certain to give for the name, without running any code of the program: one that
 * it has loaded, or for the JDK's own loaders, a loaded class of the packages that only the boot loader may
 * define. Otherwise null. Does not collect. */
Class *loader_find_certain(Loader *loader, const Symbol *name);
/* If there is such a class, makes it one that `loader` has loaded, without asking its Java code. */
MUST_USE bool loader_initiate_certain(Thread *t, Loader *loader, const Symbol *name);
/* As Class.forName without initialising: throws ClassNotFoundException, or whatever the loader threw. */
MUST_USE Class *loader_for_name(Thread *t, Loader *loader, const char *name);
/* As resolution: an absent class is a NoClassDefFoundError. */
MUST_USE Class *loader_load(Thread *t, Loader *loader, const Symbol *name);
/* Loads the type that `descriptor` starts with: a primitive, void, a class or an array. */
MUST_USE Class *loader_load_type(Thread *t, Loader *loader, const char *descriptor);
/* Sets `*class` to null, without throwing, if the boot loader has no such class. */
MUST_USE bool loader_try_boot(Thread *t, const char *name, Class **class);
