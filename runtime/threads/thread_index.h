/* The live platform threads by id, and what can be learnt of one without stopping the others. */
#pragma once

#include "runtime/stacks/thread.h"

/* Thread.getId */
int64_t thread_id_of(Ref thread);

/* A thread is in the index from when its java.lang.Thread is alive, which may be before its pthread has
 * `begun` to run, until just before it detaches. None of these collects. */
void thread_index_add(Thread *thread, bool begun);
void thread_index_note_begun(Thread *t);
void thread_index_remove(Thread *thread);

typedef enum {
    MEASURE_USER_NANOS,
    MEASURE_CPU_NANOS,
    MEASURE_ALLOCATED_BYTES,
} ThreadMeasure;

/* What the thread has used, or -1 if none has that id. Stops nobody, and does not collect. */
int64_t thread_measure(int64_t id, ThreadMeasure measure);

/* Stops one thread as gc_world_stop would, and returns it, or null if none has that id. It may be the caller.
 * May collect first. Whatever the result, the rules of gc_world_stop hold until gc_world_resume. */
Thread *thread_hold(Thread *t, int64_t id);

/* The rest are for such a hold, or while the world is stopped. */

/* The thread of that id, which must be stopped, or null. */
Thread *thread_find_stopped(int64_t id);
/* The java.lang.Thread of the platform thread that owns the object's lock, or carries its owner. Null if
 * there is none, and perhaps if the lock changes hands meanwhile. */
Ref thread_find_monitor_owner(Ref object);
