/* The symbol table: open addressing, at most half full. Entries are only ever added, so readers take no lock.
 * A table that was outgrown stays valid for those still reading it. */
#include "runtime/symbol.h"

#include <pthread.h>
#include <string.h>

#include "runtime/util.h"

#define FIRST_CAPACITY 16384 /* Enough for the JDK's start-up. */
#define ARENA_CHUNK_BYTES ((size_t)64 << 10)

/* A symbol's address, or 0. Above it lies a part of the hash, so that a probe seldom reads a wrong symbol. */
typedef _Atomic uint64_t Entry;

#define ADDRESS_BITS 48

typedef struct Table {
    struct Table *outgrown;
    size_t capacity; /* A power of two. */
    Entry entries[];
} Table;

static Table *_Atomic current_table;

/* Guards every write to a table, and what follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t symbol_count;
static char *arena;
static size_t arena_left_bytes;

static uint64_t hash_tag(uint32_t hash)
{
    return hash >> (ADDRESS_BITS - 32);
}

static const Symbol *entry_symbol(uint64_t entry)
{
    return (const Symbol *)(uintptr_t)(entry & ((UINT64_C(1) << ADDRESS_BITS) - 1));
}

static const Symbol *find(const char *text, size_t length, uint32_t hash)
{
    /* Both loads pair with the releases that publish a table and a symbol. */
    Table *table = atomic_load_explicit(&current_table, memory_order_acquire);
    if (unlikely(!table))
        return NULL;
    for (size_t i = hash;; i++) {
        uint64_t entry =
            atomic_load_explicit(&table->entries[i & (table->capacity - 1)], memory_order_acquire);
        const Symbol *symbol = entry_symbol(entry);
        if (!symbol || (entry >> ADDRESS_BITS == hash_tag(hash) && symbol->length == length &&
                        memcmp(symbol->text, text, length) == 0))
            return symbol;
    }
}

static void insert_locked(Table *table, const Symbol *symbol)
{
    size_t mask = table->capacity - 1;
    size_t i = symbol->hash & mask;
    while (atomic_load_explicit(&table->entries[i], memory_order_relaxed))
        i = (i + 1) & mask;
    atomic_store_explicit(&table->entries[i], hash_tag(symbol->hash) << ADDRESS_BITS | (uintptr_t)symbol,
                          memory_order_release);
}

static Table *table_with_room_locked(void)
{
    Table *old = atomic_load_explicit(&current_table, memory_order_relaxed);
    if (old && symbol_count < old->capacity / 2)
        return old;
    size_t capacity = old ? old->capacity * 2 : FIRST_CAPACITY;
    Table *table = xcalloc(1, sizeof(Table) + capacity * sizeof(Entry));
    table->outgrown = old;
    table->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++) {
        const Symbol *symbol = entry_symbol(atomic_load_explicit(&old->entries[i], memory_order_relaxed));
        if (symbol)
            insert_locked(table, symbol);
    }
    atomic_store_explicit(&current_table, table, memory_order_release);
    return table;
}

static Symbol *allocate_locked(size_t length)
{
    size_t size_bytes = ALIGN_UP(sizeof(Symbol) + length + 1, _Alignof(Symbol));
    if (size_bytes > ARENA_CHUNK_BYTES / 8)
        return xmalloc(size_bytes);
    if (size_bytes > arena_left_bytes) {
        arena = xmalloc(ARENA_CHUNK_BYTES);
        arena_left_bytes = ARENA_CHUNK_BYTES;
    }
    Symbol *symbol = (Symbol *)arena;
    arena += size_bytes;
    arena_left_bytes -= size_bytes;
    return symbol;
}

static const Symbol *add_locked(const char *text, size_t length, uint32_t hash)
{
    Symbol *symbol = allocate_locked(length);
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    symbol->text[length] = '\0';
    insert_locked(table_with_room_locked(), symbol);
    symbol_count++;
    return symbol;
}

const Symbol *symbol_intern(const char *text, size_t length)
{
    uint32_t hash = hash_bytes(text, length);
    const Symbol *symbol = find(text, length, hash);
    if (symbol)
        return symbol;
    pthread_mutex_lock(&lock);
    symbol = find(text, length, hash);
    if (!symbol)
        symbol = add_locked(text, length, hash);
    pthread_mutex_unlock(&lock);
    return symbol;
}

const Symbol *symbol_from(const char *text)
{
    return symbol_intern(text, strlen(text));
}

const Symbol *symbol_find(const char *text, size_t length)
{
    return find(text, length, hash_bytes(text, length));
}
