/* Bringing up the VM and the class library. */
#pragma once

#include "runtime/stacks/thread.h"

/* Once, after the options are parsed. Returns the main thread, running, or null after printing the reason. */
MUST_USE Thread *boot_vm(void);
