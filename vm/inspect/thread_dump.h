/* The thread dump that SIGQUIT asks for. */
#pragma once

#include "runtime/stacks/thread.h"

/* Appends every thread's state, stack and locks, then any deadlocks. With `synchronizers` it searches the
 * heap for the java.util.concurrent locks that each owns. May collect. */
void thread_dump_describe(Thread *t, Buffer *text, bool synchronizers);
/* Writes that to standard output. May collect. */
void thread_dump_print(Thread *t);
