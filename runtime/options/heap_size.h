/* The bounds of the heap, where no option gives them in bytes. */
#pragma once

#include <stddef.h>

#include "gc/compiler.h"

#define MIN_HEAP_BYTES ((size_t)2 << 20)

/* Each is 0 unless an option gives it. */
typedef struct {
    size_t memory_bytes;        /* -XX:MaxRAM */
    size_t default_limit_bytes; /* -XX:ErgoHeapSizeLimit */
} HeapSizeInputs;

/* Completes options.min_heap_bytes and options.max_heap_bytes. Returns null, or what is wrong. */
MUST_USE const char *heap_size_choose(HeapSizeInputs inputs);
