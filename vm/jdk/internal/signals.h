/* Signals that Java code handles. */
#pragma once

#include "runtime/stacks/thread.h"

/* Before any other thread exists: sets the dispositions that the JDK expects. */
void signals_init(void);
/* After the first phase of the JDK's start-up: starts the thread that runs Java's handlers, and `on_quit` for
 * SIGQUIT. */
MUST_USE bool signals_start_dispatcher(Thread *t, void (*on_quit)(Thread *t));
