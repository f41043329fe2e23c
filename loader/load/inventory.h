/* What the loaders hold, for agents. Nothing here collects. */
#pragma once

#include "runtime/stacks/thread.h"

typedef VECTOR(Ref) MirrorList;

/* The mirrors of the classes and array classes that `initiator` can name; for null, of all that are loaded,
 * hidden ones included. The caller frees the items. */
MirrorList inventory_classes(Thread *t, const Loader *initiator);

/* Visits all classes, under records_lock, and keeps none alive: some may be dead, but none is freed yet. */
void inventory_visit_locked(void (*visit)(Class *class, void *context), void *context);

/* Every java.lang.Module, named or not. The caller frees the items. */
MirrorList inventory_modules(Thread *t);

/* The java.lang.Module in which `loader` would define a class of that name; null if it is the unnamed one. */
Ref inventory_named_module(const Loader *loader, const char *class_name);
