/* Signals that a fault raises. */
#pragma once

/* Makes each print what the thread was doing and abort. A handler that the host program has installed is
 * called in place of that. */
void crash_catch_faults(void);
/* The same for SIGABRT. It must not be claimed from libjsig, or the report could not restore its default. */
void crash_catch_abort(void);
