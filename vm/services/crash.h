/* Signals that a fault raises. */
#pragma once

/* Makes each print what the thread was doing and abort. A handler that the host program has installed is
 * called in place of that. */
void crash_init(void);
