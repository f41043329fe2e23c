/* What the process may use of the machine. With `in_container`, the limits of its control groups count. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of a transparent huge page. Only speed depends on it. */
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

uint64_t machine_memory_bytes(bool in_container);
unsigned machine_processors(bool in_container);

/* For tests: reads /proc and the control groups below `folder`, in place of those of the system. */
void machine_set_root(const char *folder);

/* Lets the process open as many files as its hard limit allows. */
void machine_raise_file_limit(void);
