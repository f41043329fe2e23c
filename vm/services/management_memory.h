/* What the files on the memory beans share. */
#pragma once

#include <jni.h>

#include "runtime/thread.h"

#define HEAP_POOL_NAME "Weft Heap"
#define COLLECTOR_NAME "Weft Collector"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define POOL_COUNT 3

typedef struct {
    size_t initial_bytes, used_bytes, committed_bytes, max_bytes;
} PoolUsage;

unsigned management_pool_number(Thread *t, jobject pool);
PoolUsage management_usage_of(unsigned pool, bool peak);
PoolUsage management_heap_usage(size_t used_bytes, size_t committed_bytes);

/* The GarbageCollectorMXBean. */
MUST_USE Ref management_collector(Thread *t);
/* A MemoryUsage. */
MUST_USE Ref management_new_usage(Thread *t, PoolUsage usage);
MUST_USE Ref management_new_heap_usage(Thread *t, size_t used_bytes, size_t committed_bytes);

/* Starts the thread that acts after each collection, unless it runs. */
MUST_USE bool management_start_notifier(Thread *t);
/* For that thread. `collected` is the heap as the collection left it. May collect. */
void management_check_thresholds(Thread *t, PoolUsage collected);
