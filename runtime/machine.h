/* What the process may use of the machine. With `in_container`, the limits of its control groups count. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of a transparent huge page. Only speed depends on it. */
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

uint64_t machine_memory_bytes(bool in_container);
unsigned machine_processors(bool in_container);
