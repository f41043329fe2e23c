/* What the loader keeps for a class that has been redefined. Private to this folder. */
#pragma once

#include "loader/registry/records.h"
#include "runtime/base/hash_index.h"

typedef struct {
    Class *record;
    uint32_t since, until; /* Calls ran it while redefinition_count was in this range. */
} Era;

/* See annotation_pool.h. */
typedef struct {
    VECTOR(Span) entries; /* Whole, by their index. Those past the class's own pool are on the C heap. */
    HashIndex index;
} AnnotationPool;

/* Under records_lock. */
typedef struct History {
    Class *class;
    /* Oldest first, less those that have been freed. The record of the first has only the methods of the
     * class as it was loaded, whose pool stays the class's own. It lives as long as the class. */
    VECTOR(Era) eras;
    RefSlot *newest_owner, *pinned_owners; /* Constants of the class. */
    AnnotationPool annotations;
} History;

/* Null unless it has been redefined. */
static inline History *history_of(const Class *class)
{
    const Class *version = class_newest(class);
    return version->flags & CLASS_VERSION ? version->life->history : NULL;
}

void annotation_pool_free(History *history);
