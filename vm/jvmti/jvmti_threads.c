/* JVMTI: the current thread and its storage. Both are those of the java.lang.Thread, which if it is virtual
 * moves from one carrier to another. */
#include <stdlib.h>

#include "gc/gc.h"
#include "vm/jvmti/environment.h"

#define LEAST_BUCKETS 64

/* Exists only while its data is not null. */
typedef struct StorageEntry {
    struct StorageEntry *next;
    const Environment *environment;
    RefSlot *thread; /* A weak root. */
    uint32_t hash;   /* The thread's identity hash. */
    const void *data;
} StorageEntry;

/* Nobody polls while holding the lock. */
static struct {
    pthread_mutex_t lock;
    StorageEntry **buckets;
    size_t bucket_count, count;
} storage = {PTHREAD_MUTEX_INITIALIZER};

static Ref current_object(const Thread *t)
{
    return t->virtual_thread ?: t->object;
}

JVMTI_FUNCTION(GetCurrentThread, jthread *thread)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(thread, NULL_POINTER);
    *thread = jni_local(t, current_object(t));
    return JVMTI_ERROR_NONE;
}

static void remove_locked(Thread *t, StorageEntry **link)
{
    StorageEntry *entry = *link;
    *link = entry->next;
    gc_weak_root_free(&t->mutator, entry->thread);
    free(entry);
    storage.count--;
}

/* Drops the entries of threads that have been collected, and leaves room for as many again as remain. */
static void rebuild_locked(Thread *t)
{
    StorageEntry *kept = NULL;
    for (size_t i = 0; i < storage.bucket_count; i++) {
        for (StorageEntry *entry; (entry = storage.buckets[i]);) {
            if (gc_weak_refers_to(&t->mutator, entry->thread, REF_NULL)) {
                remove_locked(t, &storage.buckets[i]);
                continue;
            }
            storage.buckets[i] = entry->next;
            entry->next = kept;
            kept = entry;
        }
    }
    free(storage.buckets);
    storage.bucket_count = 2 * storage.count + LEAST_BUCKETS;
    storage.buckets = xcalloc(storage.bucket_count, sizeof(StorageEntry *));
    for (StorageEntry *entry; (entry = kept);) {
        StorageEntry **bucket = &storage.buckets[entry->hash % storage.bucket_count];
        kept = entry->next;
        entry->next = *bucket;
        *bucket = entry;
    }
}

/* The link to the current thread's entry, or the null one where it belongs. */
static StorageEntry **find_locked(Thread *t, const Environment *environment, uint32_t hash)
{
    if (storage.count == storage.bucket_count)
        rebuild_locked(t);
    StorageEntry **link = &storage.buckets[hash % storage.bucket_count];
    while (*link && ((*link)->environment != environment ||
                     !gc_weak_refers_to(&t->mutator, (*link)->thread, current_object(t))))
        link = &(*link)->next;
    return link;
}

/* Reads the storage into `*previous`, or if that is null sets it to `data`. A thread reaches only its own. */
static jvmtiError access_storage(const Environment *environment, jthread thread, void **previous,
                                 const void *data)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(current_object(t), UNATTACHED_THREAD);
    JVMTI_REQUIRE(!thread || jni_ref(t, thread) == current_object(t), NOT_AVAILABLE);
    uint32_t hash = (uint32_t)object_identity_hash(t, current_object(t));
    pthread_mutex_lock(&storage.lock);
    StorageEntry **link = find_locked(t, environment, hash);
    if (previous) {
        *previous = *link ? (void *)(*link)->data : NULL;
    } else if (*link && data) {
        (*link)->data = data;
    } else if (*link) {
        remove_locked(t, link);
    } else if (data) {
        *link = xmalloc(sizeof(StorageEntry));
        **link =
            (StorageEntry){NULL, environment, gc_weak_root_new(&t->mutator, current_object(t)), hash, data};
        storage.count++;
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
