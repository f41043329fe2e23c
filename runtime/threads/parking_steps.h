/* The steps of parking.c that monitors and the life cycle of threads are built on. Private to runtime. */
#pragma once

#include "runtime/stacks/thread_record.h"

/* `thread` need not be the caller. Does nothing if it has no java.lang.Thread. */
void thread_set_status(Thread *thread, ThreadStatus status);
/* Clears the interrupt flag and returns what it was. */
bool thread_take_interrupt(Thread *t);
bool thread_is_interrupted(Thread *t);

#define NO_DEADLINE INT64_MAX
/* In monotonic nanoseconds; NO_DEADLINE if that is out of range. */
int64_t deadline_after_millis(int64_t millis);

/* To wait for a condition: read the count, test the condition, then block on the count. Whoever makes the
 * condition true calls thread_wake afterwards. */
uint32_t thread_wakeups(Thread *t);
/* May return early. False once the deadline has passed. May collect. */
bool thread_block(Thread *t, uint32_t wakeups, int64_t deadline);
void thread_wake(Thread *thread);

/* INT64_MAX for a time that is too long. */
int64_t nanos_from_millis(int64_t millis);
