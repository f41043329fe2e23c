/* A VM that can load and verify the JDK's classes, and runs no Java. */
#pragma once

#include "runtime/stacks/thread.h"

/* Once in a process. Returns the calling thread, in running state; any failure is fatal. */
Thread *bare_vm_start(const char *java_home);
