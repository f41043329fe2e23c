/* The threads that have a java.lang.Thread and have not ended: counting, listing and stopping them. */
#pragma once

#include "runtime/stacks/handle.h"

/* With `starting`, its pthread has yet to run, and thread_list_note_started follows once it does or cannot.
 */
void thread_list_add(Thread *thread, bool daemon, bool starting);
void thread_list_note_started(void);
/* Does nothing if it is not in the list. */
void thread_list_remove(Thread *thread);

/* Waits until `t` is the only thread that is not a daemon. */
void thread_await_non_daemons(Thread *t);

/* Calls `visit` for each thread that has a java.lang.Thread, with the world stopped (see gc_world_stop), so
 * it may read their stacks and make handles of `t`. May collect first. */
void thread_visit_all(Thread *t, void (*visit)(Thread *other, void *context), void *context);
/* Its first two steps. The last is gc_world_resume. */
void threads_stop(Thread *t);
void threads_visit_stopped(void (*visit)(Thread *other, void *context), void *context);

/* Stops nobody, so `visit` may touch only what is atomic, and must be brief. From any thread. */
void threads_visit_running_or_not(void (*visit)(Thread *other, void *context), void *context);

/* A handle for each of their java.lang.Threads, oldest first, in an array that the caller frees. Stops
 * nobody, and does not collect. */
Handle *thread_list_objects(Thread *t, int32_t *count);

typedef struct {
    uint64_t started, live, peak, daemons;
} ThreadCounts;
ThreadCounts thread_counts(void);
/* Lowers the peak to the number that are live. */
void thread_reset_peak(void);
