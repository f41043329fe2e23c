/* The lines that -Xlog and -verbose ask for. */
#pragma once

#include "gc/compiler.h"

/* Starts the clock and opens the output that the options name. Returns null, or the reason for failing. */
MUST_USE const char *log_init(void);

/* Writes "[1.234s][tags] text" as one line. The caller has checked the option. From any thread. */
void log_line(const char *tags, const char *format, ...) PRINTF_LIKE(2);
