/* What the process may use of the machine. With `in_container`, the limits of its control groups count. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

uint64_t machine_memory_bytes(bool in_container);
unsigned machine_processors(bool in_container);
