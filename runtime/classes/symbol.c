/* The symbol table: open addressing, at most half full. Entries are removed only while the world is stopped,
 * so a running mutator reads without the lock. A table that was outgrown stays valid until then too. */
#include "runtime/classes/symbol.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/util.h"

#define FIRST_CAPACITY 16384 /* Enough for the JDK's start-up. */
#define ARENA_CHUNK_BYTES ((size_t)64 << 10)

/* A symbol's address, or 0. Above it lies a part of the hash, so that a probe seldom reads a wrong symbol. */
typedef _Atomic uint64_t Entry;

#define ADDRESS_BITS 48

/* In Symbol.holds, above the count. */
#define HOLDS_COUNTED (UINT32_C(1) << 31) /* It was never interned, and has its own block of the C heap. */
#define HOLDS_LISTED (UINT32_C(1) << 30)  /* It is in `unused`. */
#define HOLDS_COUNT_MASK (HOLDS_LISTED - 1)

typedef struct Table {
    struct Table *outgrown;
    size_t capacity; /* A power of two. */
    Entry entries[];
} Table;

static Table *_Atomic current_table;
static bool (*holds_up_pauses)(void);

/* Guards every write to a table, and what follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t symbol_count;
static char *arena;
static size_t arena_left_bytes;
static VECTOR(Symbol *) unused; /* Their counts fell to 0, and may have risen since. */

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

static Symbol *allocate_locked(size_t length, bool counted)
{
    size_t size_bytes = ALIGN_UP(sizeof(Symbol) + length + 1, _Alignof(Symbol));
    if (counted || size_bytes > ARENA_CHUNK_BYTES / 8)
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

static const Symbol *add_locked(const char *text, size_t length, uint32_t hash, bool counted)
{
    Symbol *symbol = allocate_locked(length, counted);
    atomic_init(&symbol->holds, counted ? HOLDS_COUNTED : 0);
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    symbol->text[length] = '\0';
    insert_locked(table_with_room_locked(), symbol);
    symbol_count++;
    return symbol;
}

void symbol_set_reader_check(bool (*check)(void))
{
    holds_up_pauses = check;
}

static bool may_read_without_lock(void)
{
    return !holds_up_pauses || holds_up_pauses();
}

static _Atomic uint32_t *holds_of(const Symbol *symbol)
{
    return &((Symbol *)symbol)->holds;
}

static bool is_counted(const Symbol *symbol)
{
    return symbol && atomic_load_explicit(&symbol->holds, memory_order_relaxed) & HOLDS_COUNTED;
}

const Symbol *symbol_hold(const Symbol *symbol)
{
    if (is_counted(symbol))
        atomic_fetch_add_explicit(holds_of(symbol), 1, memory_order_relaxed);
    return symbol;
}

static const Symbol *keep(const Symbol *symbol, bool counted)
{
    if (counted)
        return symbol_hold(symbol);
    if (unlikely(is_counted(symbol)))
        atomic_fetch_and_explicit(holds_of(symbol), ~HOLDS_COUNTED, memory_order_relaxed);
    return symbol;
}

static const Symbol *find_or_add(const char *text, size_t length, bool counted)
{
    uint32_t hash = hash_bytes(text, length);
    const Symbol *symbol = may_read_without_lock() ? find(text, length, hash) : NULL;
    if (symbol)
        return keep(symbol, counted);
    pthread_mutex_lock(&lock);
    symbol = keep(find(text, length, hash) ?: add_locked(text, length, hash, counted), counted);
    pthread_mutex_unlock(&lock);
    return symbol;
}

const Symbol *symbol_intern(const char *text, size_t length)
{
    return find_or_add(text, length, false);
}

const Symbol *symbol_hold_text(const char *text, size_t length)
{
    return find_or_add(text, length, true);
}

const Symbol *symbol_from(const char *text)
{
    return symbol_intern(text, strlen(text));
}

const Symbol *symbol_find(const char *text, size_t length)
{
    uint32_t hash = hash_bytes(text, length);
    if (may_read_without_lock())
        return find(text, length, hash);
    pthread_mutex_lock(&lock);
    const Symbol *symbol = find(text, length, hash);
    pthread_mutex_unlock(&lock);
    return symbol;
}

/* Only a release under the lock can bring a count to 0, so the symbol is listed before it can be freed. */
void symbol_release(const Symbol *symbol)
{
    if (!is_counted(symbol))
        return;
    _Atomic uint32_t *holds = holds_of(symbol);
    for (uint32_t seen = atomic_load_explicit(holds, memory_order_relaxed); (seen & HOLDS_COUNT_MASK) > 1;)
        if (atomic_compare_exchange_weak(holds, &seen, seen - 1))
            return;
    pthread_mutex_lock(&lock);
    if (atomic_fetch_sub(holds, 1) == (HOLDS_COUNTED | 1)) {
        atomic_fetch_or(holds, HOLDS_LISTED);
        VECTOR_PUSH(&unused, (Symbol *)symbol);
    }
    pthread_mutex_unlock(&lock);
}

/* Moves back the entries that had to probe past the symbol. */
static void remove_locked(Table *table, const Symbol *symbol)
{
    size_t mask = table->capacity - 1, hole = symbol->hash & mask;
    while (entry_symbol(table->entries[hole]) != symbol)
        hole = (hole + 1) & mask;
    for (size_t i = (hole + 1) & mask; table->entries[i]; i = (i + 1) & mask) {
        uint64_t entry = table->entries[i];
        if (((i - entry_symbol(entry)->hash) & mask) >= ((i - hole) & mask)) {
            atomic_store_explicit(&table->entries[hole], entry, memory_order_relaxed);
            hole = i;
        }
    }
    atomic_store_explicit(&table->entries[hole], 0, memory_order_relaxed);
    symbol_count--;
}

size_t symbol_unused_count(void)
{
    pthread_mutex_lock(&lock);
    size_t count = unused.count;
    pthread_mutex_unlock(&lock);
    return count;
}

void symbol_free_unused(void)
{
    pthread_mutex_lock(&lock);
    Table *table = atomic_load_explicit(&current_table, memory_order_relaxed);
    while (unused.count) {
        Symbol *symbol = unused.items[--unused.count];
        if (atomic_fetch_and(&symbol->holds, ~HOLDS_LISTED) == (HOLDS_COUNTED | HOLDS_LISTED)) {
            remove_locked(table, symbol);
            free(symbol);
        }
    }
    while (table && table->outgrown) {
        Table *outgrown = table->outgrown;
        table->outgrown = outgrown->outgrown;
        free(outgrown);
    }
    pthread_mutex_unlock(&lock);
}
