/* What the launcher's files share. The launcher runs before libjvm.so is loaded, so it cannot use `runtime`.
 */
#pragma once

#include "gc/compiler.h"

/* Prints the message on standard error and exits with status 1. */
_Noreturn PRINTF_LIKE(1) void launcher_fail(const char *format, ...);

/* Returns the formatted text in memory from malloc. */
PRINTF_LIKE(1) char *launcher_format(const char *format, ...);
