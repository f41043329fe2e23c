/* The bounds of the heap, where no option gives them in bytes. */
#pragma once

#include <stddef.h>

#include "gc/compiler.h"

#define MIN_HEAP_BYTES ((size_t)2 << 20)
#define HEAP_PERCENT_NOT_GIVEN (-1.0)

/* Each is 0 unless an option gives it. */
typedef struct {
    size_t memory_bytes;        /* -XX:MaxRAM */
    size_t default_limit_bytes; /* -XX:ErgoHeapSizeLimit */
} HeapSizeInputs;

/* Completes the bounds of the heap in `options`, and its width of references. Returns null, or what is wrong.
 */
MUST_USE const char *heap_size_choose(HeapSizeInputs inputs);
