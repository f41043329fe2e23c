/* Collections, in the words that monitoring tools know from HotSpot. */
#pragma once

#include "gc/gc.h"

static inline const char *collection_cause_name(GcCause cause)
{
    static const char *const names[] = {
        [GC_CAUSE_PACER] = "Allocation Rate",      [GC_CAUSE_IDLE] = "Proactive",
        [GC_CAUSE_HOST] = "Metadata GC Threshold", [GC_CAUSE_NO_ROOM] = "Allocation Stall",
        [GC_CAUSE_TOOL] = "Diagnostic Command",    [GC_CAUSE_PROGRAM] = "System.gc()",
    };
    return names[cause];
}
