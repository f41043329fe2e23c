/* The end of the process. runtime/upcalls.h declares shutdown_stop_threads. */
#pragma once

#include <stdbool.h>

/* Whether the calling pthread has stopped the others for good, so that exit handlers and the destructors of
 * libraries are what runs on it. */
bool shutdown_is_by_caller(void);
