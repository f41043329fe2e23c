/* How a thread sleeps, parks and waits for a mutex of the VM, and how others wake it. */
#pragma once

#include <pthread.h>

#include "runtime/stacks/thread.h"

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
