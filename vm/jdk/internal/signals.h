/* Signals that Java code handles. */
#pragma once

#include "runtime/stacks/thread.h"

/* Before any other thread exists: sets the dispositions that the JDK expects. */
void signals_init(void);

typedef struct {
    void (*on_quit)(Thread *t); /* For each SIGQUIT. */
    /* Null, or what to do in native state at least this often. It saves starting a thread for that. */
    void (*on_idle)(void);
    int64_t idle_nanos;
} DispatcherDuties;

/* After the first phase of the JDK's start-up: starts the thread that runs Java's handlers. */
MUST_USE bool signals_start_dispatcher(Thread *t, DispatcherDuties given);
