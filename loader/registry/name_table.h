/* A map from symbols to pointers that only grows. Readers take no lock; writers share one of their own. */
#pragma once

#include "runtime/classes/symbol.h"

/* Empty when zeroed. */
typedef struct {
    struct NameSlots *_Atomic slots;
    uint32_t count;
} NameTable;

/* Null if absent. A null key is absent. */
void *name_table_get(const NameTable *table, const Symbol *key);
/* `key` is absent, and `value` is not null. The table holds the key until it is freed. */
void name_table_add_locked(NameTable *table, const Symbol *key, void *value);
/* Returns the next value, or null at the end. `*position` starts at 0. */
void *name_table_next_locked(const NameTable *table, uint32_t *position);
/* Nobody may be reading. */
void name_table_free(NameTable *table);
