/* The versions that the VM reports. */
#pragma once

#include "runtime/stacks/thread.h"

/* Before the class library reads the properties. Puts the JDK's version in front of Weft's in
 * java.vm.version, as in "17.0.15+6-weft-0.1.0": programs read the release from it, some with
 * Runtime.Version. Can throw. */
MUST_USE bool version_publish(Thread *t);

/* After that: the JDK's alone, such as "17.0.15". The caller frees it. */
char *version_of_jdk(void);
