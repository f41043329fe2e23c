/* What the launcher's files share. The launcher runs before libjvm.so is loaded, so it cannot use `runtime`.
 */
#pragma once

#include "gc/compiler.h"

/* Prints the message on standard error and exits with status 1. */
_Noreturn PRINTF_LIKE(1) void launcher_fail(const char *format, ...);

/* Returns the formatted text in memory from malloc. */
PRINTF_LIKE(1) char *launcher_format(const char *format, ...);

/* Prints the message on standard error. */
PRINTF_LIKE(1) void launcher_warn(const char *format, ...);

/* Frees a local pointer when it goes out of scope. */
#define LAUNCHER_FREE __attribute__((cleanup(launcher_free)))
void launcher_free(void *pointer_to_pointer);

/* What a symbolic link holds, in memory from malloc; null if `path` is no link. */
char *launcher_read_link(const char *path);

/* The folder of an absolute path, in memory from malloc. */
char *launcher_parent(const char *path);
