/* The VM's output and its ends, which a program that embeds it may take over through JNI's "vfprintf", "exit"
 * and "abort" options. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "gc/compiler.h"

/* Before the VM starts. Returns false if `name` is not that of a hook. */
bool embedder_set_hook(const char *name, void *function);

/* The start of the libjvm.so that the program has loaded. In the wide VM that is not this library, and it is
 * set before the VM starts. */
extern const void *embedder_library;

/* Prints and flushes. From any thread, but not from a signal handler. */
int embedder_vprint(FILE *file, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
int embedder_print(FILE *file, const char *format, ...) PRINTF_LIKE(2);

_Noreturn void embedder_exit(int status);
/* The caller goes on to end the process. The hook runs only once. */
void embedder_announce_abort(void);
