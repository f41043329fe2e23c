/* What a flight recording hears of platform threads. With no listener, each event costs one test. */
#pragma once

#include "runtime/stacks/thread.h"

typedef enum {
    THREAD_STARTED,
    THREAD_ENDING,
    THREAD_ENTERED, /* A monitor that another held. */
    THREAD_WAITED,
    THREAD_PARKED,
    THREAD_SLEPT,
} ThreadEventKind;

typedef struct {
    ThreadEventKind kind;
    int64_t start_nanos; /* From thread_event_begin. */
    Ref monitor;
    int64_t limit_nanos;  /* Of the wait, or 0. */
    int64_t until_millis; /* Of a park, since the epoch, or 0. */
    bool timed_out;
} ThreadEvent;

/* By the thread itself. Does not collect. */
typedef void ThreadListener(Thread *t, const ThreadEvent *event);
extern ThreadListener *_Atomic thread_listener;

/* The time, or 0 if nobody listens. */
static inline int64_t thread_event_begin(void)
{
    return unlikely(atomic_load_explicit(&thread_listener, memory_order_relaxed)) ? monotonic_nanos() : 0;
}

static inline void thread_event_end(Thread *t, ThreadEvent event)
{
    ThreadListener *listener = unlikely(event.start_nanos) ? thread_listener : NULL;
    if (listener)
        listener(t, &event);
}
