/* The table of interned strings: open addressing over weak roots. A dead entry counts as absent, and goes
 * when the table is next rebuilt. Not a HashIndex, whose separate array would cost String.intern a cache
 * miss. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "gc/gc.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/string_layout.h"

#define MIN_CAPACITY 2048

typedef struct {
    RefSlot *root; /* Null in an empty entry. */
    uint32_t hash;
} Entry;

/* The lock's holder is running and does not poll. */
static struct {
    pthread_mutex_t lock;
    Entry *entries;
    size_t capacity; /* A power of two, of which `count` fills at most three quarters. */
    size_t count;
} table = {PTHREAD_MUTEX_INITIALIZER};

/* Equal strings have the same coder, since each is Latin-1 if it can be. */
static bool strings_equal(Ref a, Ref b)
{
    Ref a_value = string_value(a), b_value = string_value(b);
    return string_coder(a) == string_coder(b) && array_length(a_value) == array_length(b_value) &&
           memcmp(array_data(a_value), array_data(b_value), (size_t)array_length(a_value)) == 0;
}

static Entry *entry_at(size_t index)
{
    return &table.entries[index & (table.capacity - 1)];
}

static void rebuild_locked(Mutator *m)
{
    Entry *old = table.entries;
    size_t live = 0;
    for (size_t i = 0; i < table.capacity; i++) {
        if (old[i].root && gc_weak_refers_to(m, old[i].root, REF_NULL))
            gc_weak_root_free(m, old[i].root);
        else if (old[i].root)
            old[live++] = old[i];
    }
    table.count = live;
    table.capacity = MIN_CAPACITY;
    while (table.capacity < 2 * live)
        table.capacity *= 2;
    table.entries = xcalloc(table.capacity, sizeof(Entry));
    for (size_t i = 0; i < live; i++) {
        size_t index = old[i].hash;
        while (entry_at(index)->root)
            index++;
        *entry_at(index) = old[i];
    }
    free(old);
}

static Ref intern_locked(Mutator *m, Ref string, uint32_t hash)
{
    if (table.count >= table.capacity / 4 * 3)
        rebuild_locked(m);
    size_t index = hash;
    for (; entry_at(index)->root; index++) {
        Entry *entry = entry_at(index);
        if (entry->hash != hash)
            continue;
        Ref candidate = gc_load_weak(m, entry->root);
        if (candidate && strings_equal(candidate, string))
            return candidate;
    }
    *entry_at(index) = (Entry){gc_weak_root_new(m, string), hash};
    table.count++;
    return string;
}

Ref string_intern(Thread *t, Ref string)
{
    Ref value = string_value(string);
    if (!value)
        return string;
    uint32_t hash = hash_bytes(array_data(value), (size_t)array_length(value));
    pthread_mutex_lock(&table.lock);
    Ref interned = intern_locked(&t->mutator, string, hash);
    pthread_mutex_unlock(&table.lock);
    return interned;
}

Ref string_intern_utf8(Thread *t, const char *text, size_t length)
{
    Ref string = string_from_utf8_length(t, text, length);
    return string ? string_intern(t, string) : REF_NULL;
}
