/* Thread.stop, suspend and resume, which JDK 17 still has, and the like requests of agents.
 *
 * A request keeps its thread's poll wanted (gc/attention.h), so nothing is tested for until there is one. The
 * thread obeys where it holds no lock of the VM's: at a branch, at a call, and as a native method returns. */
#pragma once

#include "runtime/stacks/handle.h"

/* These take a java.lang.Thread, which may be the caller's and need not be alive. May collect. */

/* Also interrupts the thread. One that has not started never runs. */
void thread_stop(Thread *t, Handle object, Handle exception);
/* Once this returns, the thread runs no Java until it is resumed. */
void thread_suspend(Thread *t, Handle object);
void thread_resume(Thread *t, Handle object);

/* For agents. `thread` is the caller or is stopped, and none collects. */

/* Has it throw the exception, whichever java.lang.Thread it runs by then. Does not interrupt it. */
void thread_request_stop(Thread *t, Thread *thread, Ref exception);
/* Keeps it paused, apart from Thread.suspend and resume. */
void thread_set_detained(Thread *thread, bool detained);
/* Keeps its poll wanted until it takes the alert. */
void thread_alert(Thread *thread);

/* By the thread itself. None collects. */
bool thread_has_request(const Thread *t);
bool thread_is_alerted(const Thread *t);
void thread_take_alert(Thread *t);

/* Whether `t` was stopped before it started. */
bool thread_is_stillborn(const Thread *t);
/* Does not collect. */
bool thread_is_suspended(const Thread *thread);

/* Waits while `t` is suspended. Returns whether a stop is pending then. May collect. */
bool thread_pause(Thread *t);
/* Pauses, and then throws the exception of a pending stop in place of any other. */
MUST_USE bool thread_obey(Thread *t);

/* Forgets the requests to a thread that has left the list of threads. */
void thread_forget_requests(Thread *t);
