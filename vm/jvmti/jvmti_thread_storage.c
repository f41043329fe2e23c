/* JVMTI: the storage of threads. It is that of the java.lang.Thread, which if it is virtual moves from one
 * carrier to another. */
#include "gc/gc.h"
#include "runtime/base/hash_index.h"
#include "runtime/objects/known.h"
#include "runtime/threads/thread_view.h"
#include "vm/jvmti/subject.h"

#define LEAST_ROOM 64

typedef struct {
    const Environment *environment;
    RefSlot *thread; /* A weak root. */
    uint32_t hash;   /* The thread's identity hash. */
    const void *data;
} StorageEntry;

/* Nobody polls while holding the lock. */
static struct {
    pthread_mutex_t lock;
    VECTOR(StorageEntry) entries;
    HashIndex index;
    uint32_t sweep_count; /* The number of entries at which they are next swept. */
} storage = {PTHREAD_MUTEX_INITIALIZER};

static void add_locked(StorageEntry entry)
{
    hash_index_add(&storage.index, entry.hash, storage.entries.count);
    VECTOR_PUSH(&storage.entries, entry);
}

/* Drops the entries that have no data or whose thread has been collected, and leaves room for as many again
 * as remain. */
static void sweep_locked(Thread *t)
{
    uint32_t count = storage.entries.count;
    storage.entries.count = 0;
    hash_index_free(&storage.index);
    for (uint32_t i = 0; i < count; i++) {
        StorageEntry entry = storage.entries.items[i];
        if (entry.data && !gc_weak_refers_to(&t->mutator, entry.thread, REF_NULL))
            add_locked(entry);
        else
            gc_weak_root_free(&t->mutator, entry.thread);
    }
    storage.sweep_count = 2 * storage.entries.count + LEAST_ROOM;
}

/* The thread's entry, or null. */
static StorageEntry *find_locked(Thread *t, const Environment *environment, Ref object, uint32_t hash)
{
    for (HashProbe probe = hash_index_probe(&storage.index, hash); hash_probe_next(&probe);) {
        StorageEntry *entry = &storage.entries.items[probe.position];
        if (entry->environment == environment && gc_weak_refers_to(&t->mutator, entry->thread, object))
            return entry;
    }
    return NULL;
}

/* Reads the storage into `*previous`, or if that is null sets it to `data`. */
static jvmtiError access_storage(const Environment *environment, jthread thread, void **previous,
                                 const void *data)
{
    JVMTI_ENTER();
    Ref object = subject_object(t, thread);
    JVMTI_REQUIRE(object, INVALID_THREAD);
    JVMTI_REQUIRE(OBJECT_FIELD(int64_t, object, KNOWN_OFFSET("java/lang/Thread", "eetop")) ||
                      virtual_thread_is_alive(object),
                  THREAD_NOT_ALIVE);
    uint32_t hash = (uint32_t)object_identity_hash(t, object);
    pthread_mutex_lock(&storage.lock);
    StorageEntry *entry = find_locked(t, environment, object, hash);
    if (previous) {
        *previous = entry ? (void *)entry->data : NULL;
    } else if (entry) {
        entry->data = data;
    } else if (data) {
        if (storage.entries.count >= storage.sweep_count)
            sweep_locked(t);
        add_locked((StorageEntry){environment, gc_weak_root_new(&t->mutator, object), hash, data});
    }
    pthread_mutex_unlock(&storage.lock);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadLocalStorage, jthread thread, void **data)
{
    JVMTI_REQUIRE(data, NULL_POINTER);
    return access_storage(environment_of(env), thread, data, NULL);
}

JVMTI_FUNCTION(SetThreadLocalStorage, jthread thread, const void *data)
{
    return access_storage(environment_of(env), thread, NULL, data);
}
