#include "loader/table.h"

#include <stdlib.h>

#include "runtime/base/util.h"

enum {
    FIRST_CAPACITY = 8,
};

typedef struct {
    const Symbol *_Atomic key; /* Stored last, with release. */
    void *value;
} TableEntry;

/* Never more than half full. Outgrown slots stay, because a reader may still be in them. */
typedef struct TableSlots {
    struct TableSlots *outgrown;
    uint32_t capacity;
    TableEntry entries[];
} TableSlots;

void *table_get(const Table *table, const Symbol *key)
{
    const TableSlots *slots = atomic_load_explicit(&table->slots, memory_order_acquire);
    if (!slots || !key)
        return NULL;
    for (uint32_t at = key->hash;; at++) {
        const TableEntry *entry = &slots->entries[at & (slots->capacity - 1)];
        const Symbol *found = atomic_load_explicit(&entry->key, memory_order_acquire);
        if (found == key)
            return entry->value;
        if (!found)
            return NULL;
    }
}

static void insert(TableSlots *slots, const Symbol *key, void *value)
{
    for (uint32_t at = key->hash;; at++) {
        TableEntry *entry = &slots->entries[at & (slots->capacity - 1)];
        if (!entry->value) {
            entry->value = value;
            atomic_store_explicit(&entry->key, key, memory_order_release);
            return;
        }
    }
}

static TableSlots *grow(TableSlots *old)
{
    uint32_t capacity = old ? old->capacity * 2 : FIRST_CAPACITY;
    TableSlots *slots = xcalloc(1, sizeof(TableSlots) + capacity * sizeof(TableEntry));
    slots->outgrown = old;
    slots->capacity = capacity;
    for (uint32_t i = 0; old && i < old->capacity; i++)
        if (old->entries[i].value)
            insert(slots, old->entries[i].key, old->entries[i].value);
    return slots;
}

void table_add_locked(Table *table, const Symbol *key, void *value)
{
    TableSlots *slots = table->slots;
    if (!slots || table->count * 2 == slots->capacity) {
        slots = grow(slots);
        atomic_store_explicit(&table->slots, slots, memory_order_release);
    }
    insert(slots, symbol_hold(key), value);
    table->count++;
}

void *table_next_locked(const Table *table, uint32_t *position)
{
    const TableSlots *slots = table->slots;
    while (slots && *position < slots->capacity) {
        void *value = slots->entries[(*position)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void table_free(Table *table)
{
    for (uint32_t i = 0; table->slots && i < table->slots->capacity; i++)
        symbol_release(table->slots->entries[i].key);
    for (TableSlots *slots = table->slots; slots;) {
        TableSlots *outgrown = slots->outgrown;
        free(slots);
        slots = outgrown;
    }
    table->slots = NULL;
    table->count = 0;
}
