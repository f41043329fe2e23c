/* Reading what a pool entry has been resolved to. loader/link/resolve.c stores it. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/classes/pool.h"

/* Set in an entry that holds not a Class but the slot of the LinkageError that resolving it threw. */
#define RESOLVED_FAILURE_TAG 1

static inline void *resolved_entry(const Class *from, uint32_t index)
{
    /* Pairs with the exchange in settle, so that what the entry points at is seen complete. */
    return atomic_load_explicit(&from->pool->resolved[index], memory_order_acquire);
}

static inline bool resolved_is_failure(const void *entry)
{
    return (uintptr_t)entry & RESOLVED_FAILURE_TAG;
}

/* The class if that entry is resolved, else null. Does not collect. */
static inline Class *resolve_class_if_done(const Class *from, uint32_t index)
{
    void *entry = resolved_entry(from, index);
    return resolved_is_failure(entry) ? NULL : entry;
}
