/* The heap in the format HPROF 1.0.2. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/tools/dump_file.h"

/* Stops the world, and writes the classes, threads, roots and reachable objects. Returns the number of arrays
 * that were cut short, since a record holds at most 4 GB. May collect first. */
uint32_t hprof_write(Thread *t, DumpFile *file);
