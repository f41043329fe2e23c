/* Finding the JDK that the VM is to run. */
#pragma once

#include "gc/compiler.h"

/* `given` is the value of -Djava.home, or null. Returns null, or a path that the caller frees. */
char *java_home_find(const char *given);

/* Finds the JDK, checks its release and records it in the options. Returns null, or the reason for failing.
 */
MUST_USE const char *java_home_init(void);
