/* The heap's beans, for the accounts of collections. Each function can throw. */
#pragma once

#include "runtime/thread.h"

#define HEAP_POOL_NAME "Weft Heap"
#define COLLECTOR_NAME "Weft Collector"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"

/* The GarbageCollectorMXBean. */
MUST_USE Ref management_collector(Thread *t);
/* A MemoryUsage. */
MUST_USE Ref management_new_heap_usage(Thread *t, size_t used_bytes, size_t committed_bytes);
