/* A map from symbols to pointers that only grows. Readers take no lock; writers share one of their own. */
#pragma once

#include "runtime/classes/symbol.h"

/* Empty when zeroed. */
typedef struct {
    struct TableSlots *_Atomic slots;
    uint32_t count;
} Table;

/* Null if absent. A null key is absent. */
void *table_get(const Table *table, const Symbol *key);
/* `key` is absent, and `value` is not null. The table holds the key until it is freed. */
void table_add_locked(Table *table, const Symbol *key, void *value);
/* Returns the next value, or null at the end. `*position` starts at 0. */
void *table_next_locked(const Table *table, uint32_t *position);
/* Nobody may be reading. */
void table_free(Table *table);
