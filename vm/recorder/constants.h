/* Threads, classes and stacks as constants of the open chunk. Each of these returns a key. The caller is
 * running, and holds the chunk's lock. None collects. */
#pragma once

#include "runtime/stacks/thread.h"

/* Of the virtual thread that `thread` carries, or else of itself. It has a java.lang.Thread. */
int64_t constant_of_thread(const Thread *thread);
/* 0 for null. */
int64_t constant_of_class(const Class *class);
/* `thread` is the caller, or is stopped. 0 if it has no frames. */
int64_t constant_of_stack(const Thread *thread);
