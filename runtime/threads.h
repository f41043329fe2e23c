/* The life of threads: the list of them, starting and attaching, waiting and waking. */
#pragma once

#include <pthread.h>

#include "runtime/handle.h"
#include "runtime/thread.h"

/* Once, before any thread attaches. Every Thread gets `jni_table` as its `jni_env`. */
void threads_init(const void *jni_table);
/* Makes the system and main thread groups, and the first thread's java.lang.Thread. */
MUST_USE bool threads_create_main(Thread *t);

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
/* Starts a daemon thread that runs `body`. With `visible` it has a java.lang.Thread in the system group;
 * without, it has none and must not run Java. */
MUST_USE bool thread_start_service(Thread *t, const char *name, bool visible, void (*body)(Thread *));
/* Waits until `t` is the only thread that is not a daemon. */
void thread_await_non_daemons(Thread *t);

/* Calls `visit` for each thread that has a java.lang.Thread, with the world stopped (see gc_world_stop), so
 * it may read their stacks and make handles of `t`. May collect first. */
void thread_visit_all(Thread *t, void (*visit)(Thread *other, void *context), void *context);
/* Its first two steps. The last is gc_world_resume. */
void threads_stop(Thread *t);
void threads_visit_stopped(void (*visit)(Thread *other, void *context), void *context);

/* A handle for each of their java.lang.Threads, oldest first, in an array that the caller frees. Stops
 * nobody, and does not collect. */
Handle *thread_list_objects(Thread *t, int32_t *count);

typedef struct {
    uint64_t started, live, peak, daemons;
} ThreadCounts;
ThreadCounts thread_counts(void);
/* Lowers the peak to the number that are live. */
void thread_reset_peak(void);

/* These throw InterruptedException. */
MUST_USE bool thread_sleep(Thread *t, int64_t millis);
MUST_USE bool thread_sleep_nanos(Thread *t, int64_t nanos);
/* Unsafe.park. May collect. */
void thread_park(Thread *t, bool absolute, int64_t time);
/* Both take a java.lang.Thread in any state, and do not collect. */
void thread_unpark(Thread *t, Ref object);
void thread_interrupt(Thread *t, Ref object);

/* Locks a mutex that its holder may keep across a collection; waits in native state. May collect. A mutex
 * that is only ever held briefly, with no poll, allocation or Java call, is locked directly. */
void thread_lock(Thread *t, pthread_mutex_t *mutex);
/* pthread_cond_wait, in native state, for such a mutex. May collect. */
void thread_wait(Thread *t, pthread_cond_t *condition, pthread_mutex_t *mutex);
