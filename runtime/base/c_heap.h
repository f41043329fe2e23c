/* The two C heaps.
 *
 * The process's is the `malloc` that libraries see. The VM's is the launcher's jemalloc, which no library
 * sees: one opened with RTLD_DEEPBIND would give its blocks to the C library's `free`. Under any other
 * launcher the two are one.
 *
 * In the VM's code, malloc, calloc, realloc, free, getline and getdelim mean the VM's heap: the linker sends
 * them to c_heap.c. No other function whose result must be freed may be called, and a test checks that. */
#pragma once

#include <stddef.h>

/* For blocks that native code may have made, or may free. */
void *process_malloc(size_t size_bytes);
void *process_realloc(void *block, size_t size_bytes);
void process_free(void *block);

/* jemalloc's functions, as the launcher exports them. */
#define LAUNCHER_SYMBOL __attribute__((weak, visibility("default")))
LAUNCHER_SYMBOL void *weft_malloc(size_t size_bytes);
LAUNCHER_SYMBOL void *weft_calloc(size_t count, size_t size_bytes);
LAUNCHER_SYMBOL void *weft_realloc(void *block, size_t size_bytes);
LAUNCHER_SYMBOL void weft_free(void *block);
/* What it has taken from the system and not given back. The launchers of some older homes lack this one. */
LAUNCHER_SYMBOL size_t weft_heap_bytes(void);
