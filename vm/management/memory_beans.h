/* What the files on the memory beans share. */
#pragma once

#include <jni.h>

#include "runtime/stacks/thread.h"

/* Monitors and build tools tell what a pool or a collector is by comparing its name with HotSpot's, and some
 * refuse to start without a heap that they know. ZGC's names say what is true here: the heap is one pool, the
 * cycles run beside the program, and only the pauses stop it. */
#define HEAP_POOL_NAME "ZHeap"
#define CYCLES_NAME "ZGC Cycles"
#define PAUSES_NAME "ZGC Pauses"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define POOL_COUNT 3

/* The two GarbageCollectorMXBeans of the one collector. */
typedef enum {
    COLLECTOR_CYCLES,
    COLLECTOR_PAUSES,
    COLLECTOR_COUNT,
} CollectorBean;

typedef struct {
    size_t initial_bytes, used_bytes, committed_bytes, max_bytes;
} PoolUsage;

unsigned management_pool_number(Thread *t, jobject pool);
PoolUsage management_usage_of(unsigned pool, bool peak);
PoolUsage management_heap_usage(size_t used_bytes, size_t committed_bytes);

MUST_USE Ref management_collector(Thread *t, CollectorBean which);
CollectorBean management_collector_of(Ref bean);
/* A MemoryUsage. */
MUST_USE Ref management_new_usage(Thread *t, PoolUsage usage);

/* Starts the thread that acts after each collection, unless it runs. */
MUST_USE bool management_start_notifier(Thread *t);
/* For that thread. `collected` is the heap as the collection left it. May collect. */
void management_check_thresholds(Thread *t, PoolUsage collected);
