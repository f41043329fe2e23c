/* The thread dump that SIGQUIT asks for. */
#pragma once

#include "runtime/thread.h"

/* Writes every thread's state, stack and locks, then any deadlocks, to standard output. May collect. */
void thread_dump_print(Thread *t);
