/* What call instructions read beyond their operands: selection tables and receiver profiles. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/thread.h"

/* The acquire pairs with the store that publishes the code. */
static ALWAYS_INLINE uint32_t method_entry(const Method *method)
{
    return atomic_load_explicit(&method->entry, memory_order_acquire);
}

/* A class's answers to the calls that no vtable serves, hashed with linear probing and never full. An entry
 * is the method-area offsets of the resolved method and, above it, of the selected one, which is decoded. */
typedef struct InterfaceTable {
    uint32_t mask, count;
    struct InterfaceTable *replaced; /* Other threads may still be reading it. */
    _Atomic uint64_t entries[];
} InterfaceTable;

static ALWAYS_INLINE uint32_t interface_table_hash(uint32_t resolved)
{
    return resolved * 0x9e3779b1U >> 14;
}

/* Both acquires pair with the releases in call_tables.c, after which the selected method's entry is seen. */
static ALWAYS_INLINE Method *interface_table_find(const Class *class, uint32_t resolved)
{
    const InterfaceTable *table = atomic_load_explicit(&class->interface_table, memory_order_acquire);
    if (unlikely(!table))
        return NULL;
    for (uint32_t i = interface_table_hash(resolved);; i++) {
        uint64_t entry = atomic_load_explicit(&table->entries[i & table->mask], memory_order_acquire);
        if (likely((uint32_t)entry == resolved))
            return method_area_at((uint32_t)(entry >> 32));
        if (!entry)
            return NULL;
    }
}

/* Null if call_prepare has not seen that pair. A result from the vtable may be abstract or not decoded. */
static ALWAYS_INLINE Method *call_select_quickly(const Class *class, const Method *resolved)
{
    return resolved->vtable_index != NO_VTABLE_INDEX
               ? class->vtable[resolved->vtable_index]
               : interface_table_find(class, method_area_offset(resolved));
}

/* What a call through the interface `named` looks up, given the method of a superinterface or of Object
 * that it resolves to. Its holder is `named`, so only receivers that implement that have it in their tables.
 * Throws OutOfMemoryError. */
MUST_USE Method *call_inherited(Thread *t, Class *named, Method *declared);
/* The way back; any other method itself. */
Method *call_declared(const Method *resolved);
/* Adds a pair to a class's table, unless it is there. */
void call_remember_selection(Class *class, const Method *resolved, const Method *selected);
/* Frees a dead class's table, and for an interface those methods. */
void call_free_table(Class *class);

/* Whether the receiver's class decides which method a call of `resolved` runs. */
static inline bool call_is_dispatched(const Method *resolved)
{
    return !(resolved->access & ACC_PRIVATE) &&
           (resolved->vtable_index != NO_VTABLE_INDEX || class_is_interface(resolved->holder));
}

#define CALL_PROFILE_CLASSES 4

/* The receivers that a first-level call has seen. Counts are racy, and so only roughly right. */
typedef struct {
    _Atomic uint32_t classes[CALL_PROFILE_CLASSES];    /* Ids, then zeros. */
    _Atomic uint32_t counts[CALL_PROFILE_CLASSES + 1]; /* The last is for all other classes. */
} CallProfile;

/* False if the class is new to a profile that has room for it. */
static ALWAYS_INLINE bool call_profile_count(CallProfile *profile, const Class *class)
{
    unsigned i = 0;
    for (; i < CALL_PROFILE_CLASSES; i++) {
        uint32_t seen = atomic_load_explicit(&profile->classes[i], memory_order_relaxed);
        if (seen == class_id(class))
            break;
        if (!seen)
            return false;
    }
    uint32_t count = atomic_load_explicit(&profile->counts[i], memory_order_relaxed);
    atomic_store_explicit(&profile->counts[i], count + 1, memory_order_relaxed);
    return true;
}
