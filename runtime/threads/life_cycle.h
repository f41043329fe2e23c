/* How a thread begins and ends: attaching, starting, detaching. */
#pragma once

#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread.h"

/* Makes the system and main thread groups, and the first thread's java.lang.Thread. */
MUST_USE bool threads_create_main(Thread *t);
Ref thread_system_group(void);

/* Gives the calling pthread a running Thread with no java.lang.Thread yet. `stack_bytes` is the size of the
 * Java stack as -Xss means it, or 0 for the default. Null if memory is short. */
Thread *thread_attach(size_t stack_bytes);
/* Makes its java.lang.Thread. `name` may be null, and so may `group`, for the main group. */
MUST_USE bool thread_create_object(Thread *t, const char *name, Handle group, bool daemon);
/* Ends the thread as Java sees it (uncaught-exception handler, Thread.exit, held locks, joiners), if it has
 * an object, and frees `t`. */
void thread_detach(Thread *t);

/* Thread.start0 */
MUST_USE bool thread_start(Thread *t, Handle object);
/* The same, with `body` in place of its run method. */
MUST_USE bool thread_start_running(Thread *t, Handle object, void (*body)(Thread *));
/* Starts a daemon thread that runs `body`. With `visible` it has a java.lang.Thread in the system group;
 * without, it has none and must not run Java. */
MUST_USE bool thread_start_service(Thread *t, const char *name, bool visible, void (*body)(Thread *));
