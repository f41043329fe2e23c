/* Class loaders. A class is its name plus its defining loader. */
#pragma once

#include "runtime/classes/class.h"

Loader *loader_boot(void);
/* The record of a java.lang.ClassLoader, made at first use; the boot loader for null. Does not collect. */
Loader *loader_from_object(Thread *t, Ref object);
/* Null for the boot loader. Does not collect. */
Ref loader_object(Thread *t, const Loader *loader);

/* Makes a loader written in Java keep a class alive. Can throw. */
MUST_USE bool loader_keep_class(Thread *t, const Loader *loader, const Class *class);
/* Only the boot and platform loaders may define java.* classes. */
bool loader_may_define(const Loader *loader, const char *name);
/* Puts a class in its loader's list, and its module in its mirror. */
void loader_add_class_locked(Thread *t, Class *class);
