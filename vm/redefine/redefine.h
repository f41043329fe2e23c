/* Switching the running VM to new versions of classes. loader/redefine/versions.h makes those.
 *
 * A frame that is running stays in its code, which passes to a replaced Method. Every call that begins
 * afterwards runs the new body. */
#pragma once

#include "runtime/stacks/thread.h"

/* Installs all of the versions, which are of different classes, in one stop of the world. If the method area
 * is full it installs none, and returns false. `prepare` is called in that stop, once nothing can fail and
 * before anything has changed. May collect, and throws nothing. */
MUST_USE bool redefine_install(Thread *t, Class *const *versions, uint32_t count,
                               void (*prepare)(void *context), void *context);

/* The Method by which agents know that of a frame. For a replaced one that is the current one, unless it is
 * obsolete: then it is itself, and is no longer freed. Does not collect. */
Method *redefine_method_for_agents(Thread *t, Method *method);
