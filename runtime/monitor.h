/* Object locks, and waiting on them. The object is never null. */
#pragma once

#include "runtime/object.h"

/* The uncontended halves, for the engine: false means that nothing was done. They neither collect nor throw.
 */
bool monitor_try_enter(Thread *t, Ref object);
bool monitor_try_exit(Thread *t, Ref object);

/* May collect. */
void monitor_enter(Thread *t, Ref object);
/* Locks may be released in any order. Throws IllegalMonitorStateException, and collects only then. */
MUST_USE bool monitor_exit(Thread *t, Ref object);
bool monitor_is_held(Thread *t, Ref object);

/* Object.wait; 0 means no time limit. */
MUST_USE bool monitor_wait(Thread *t, Ref object, int64_t millis);
MUST_USE bool monitor_notify(Thread *t, Ref object, bool all);
