#include "loader/registry/name_table.h"

#include <assert.h>
#include <stdlib.h>

#include "runtime/base/util.h"

enum {
    FIRST_CAPACITY = 8,
};

typedef struct {
    const Symbol *_Atomic key; /* Stored last, with release. */
    void *value;
} NameEntry;

/* Never more than half full. Outgrown slots stay, because a reader may still be in them. */
typedef struct NameSlots {
    struct NameSlots *outgrown;
    uint32_t capacity;
    NameEntry entries[];
} NameSlots;

void *name_table_get(const NameTable *table, const Symbol *key)
{
    /* Pairs with the store in name_table_add_locked, so that larger slots are seen filled. */
    const NameSlots *slots = atomic_load_explicit(&table->slots, memory_order_acquire);
    if (!slots || !key)
        return NULL;
    for (uint32_t at = key->hash;; at++) {
        const NameEntry *entry = &slots->entries[at & (slots->capacity - 1)];
        /* Pairs with the store in insert, so that the value and what it points at are seen. */
        const Symbol *found = atomic_load_explicit(&entry->key, memory_order_acquire);
        if (found == key)
            return entry->value;
        if (!found)
            return NULL;
    }
}

static void insert(NameSlots *slots, const Symbol *key, void *value)
{
    for (uint32_t at = key->hash;; at++) {
        NameEntry *entry = &slots->entries[at & (slots->capacity - 1)];
        if (!entry->value) {
            entry->value = value;
            atomic_store_explicit(&entry->key, key, memory_order_release);
            return;
        }
    }
}

static NameSlots *grow(NameSlots *old)
{
    uint32_t capacity = old ? old->capacity * 2 : FIRST_CAPACITY;
    NameSlots *slots = xcalloc(1, sizeof(NameSlots) + capacity * sizeof(NameEntry));
    slots->outgrown = old;
    slots->capacity = capacity;
    for (uint32_t i = 0; old && i < old->capacity; i++)
        if (old->entries[i].value)
            insert(slots, old->entries[i].key, old->entries[i].value);
    return slots;
}

void name_table_add_locked(NameTable *table, const Symbol *key, void *value)
{
    assert(key && value && !name_table_get(table, key));
    NameSlots *slots = table->slots;
    if (!slots || table->count * 2 == slots->capacity) {
        slots = grow(slots);
        atomic_store_explicit(&table->slots, slots, memory_order_release);
    }
    insert(slots, symbol_hold(key), value);
    table->count++;
}

void *name_table_next_locked(const NameTable *table, uint32_t *position)
{
    const NameSlots *slots = table->slots;
    while (slots && *position < slots->capacity) {
        void *value = slots->entries[(*position)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void name_table_free(NameTable *table)
{
    for (uint32_t i = 0; table->slots && i < table->slots->capacity; i++)
        symbol_release(table->slots->entries[i].key);
    for (NameSlots *slots = table->slots; slots;) {
        NameSlots *outgrown = slots->outgrown;
        free(slots);
        slots = outgrown;
    }
    table->slots = NULL;
    table->count = 0;
}
