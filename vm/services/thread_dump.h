/* Views of all threads at one moment. */
#pragma once

#include "runtime/thread.h"

/* Writes every thread's name and stack to standard output. May collect. */
void thread_dump_print(Thread *t);
