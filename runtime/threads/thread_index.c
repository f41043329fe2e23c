#include "runtime/threads/thread_index.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "gc/monitoring.h"
#include "runtime/objects/known.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/thread_view.h"

typedef struct {
    int64_t id;
    Thread *thread;
    bool begun; /* Until then it has no mutator and no kernel id. */
} Entry;

/* While the lock is held, no thread in the tree detaches. Nobody polls or leaves native state with it. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t settled; /* A thread has begun, or has failed to. */
    void *tree;             /* Of entries, for tsearch. */
    int64_t last_owner_id;  /* Where a search for a lock's owner looks first: many often wait for one. */
} by_id = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

int64_t thread_id_of(Ref thread)
{
    return OBJECT_FIELD(int64_t, thread, KNOWN_OFFSET("java/lang/Thread", "tid"));
}

static Ref object_of(const Thread *thread)
{
    return gc_load(thread->life->object_root);
}

static int compare_entries(const void *first, const void *second)
{
    int64_t a = ((const Entry *)first)->id, b = ((const Entry *)second)->id;
    return (a > b) - (a < b);
}

static Entry *find_locked(int64_t id)
{
    Entry *const *node = tfind(&(Entry){id}, &by_id.tree, compare_entries);
    return node ? *node : NULL;
}

void thread_index_add(Thread *thread, bool begun)
{
    Entry *entry = xmalloc(sizeof *entry);
    *entry = (Entry){thread_id_of(object_of(thread)), thread, begun};
    thread->life->id = entry->id;
    pthread_mutex_lock(&by_id.lock);
    if (!tsearch(entry, &by_id.tree, compare_entries))
        fatal("out of memory for the index of threads");
    pthread_mutex_unlock(&by_id.lock);
}

void thread_index_note_begun(Thread *t)
{
    pthread_mutex_lock(&by_id.lock);
    Entry *entry = find_locked(t->life->id);
    if (entry)
        entry->begun = true;
    pthread_cond_broadcast(&by_id.settled);
    pthread_mutex_unlock(&by_id.lock);
}

void thread_index_remove(Thread *thread)
{
    pthread_mutex_lock(&by_id.lock);
    Entry *entry = find_locked(thread->life->id);
    if (entry)
        tdelete(entry, &by_id.tree, compare_entries);
    pthread_cond_broadcast(&by_id.settled);
    pthread_mutex_unlock(&by_id.lock);
    free(entry);
}

int64_t thread_measure(int64_t id, ThreadMeasure measure)
{
    pthread_mutex_lock(&by_id.lock);
    const Entry *entry = find_locked(id);
    int64_t figure = entry ? 0 : -1;
    if (entry && entry->begun)
        figure = measure == MEASURE_ALLOCATED_BYTES
                     ? (int64_t)gc_allocated_bytes(&entry->thread->mutator)
                     : thread_cpu_time(entry->thread->life->kernel_id, measure == MEASURE_CPU_NANOS);
    pthread_mutex_unlock(&by_id.lock);
    return figure;
}

Thread *thread_find_stopped(int64_t id)
{
    pthread_mutex_lock(&by_id.lock);
    const Entry *entry = find_locked(id);
    Thread *thread = entry && entry->begun ? entry->thread : NULL;
    pthread_mutex_unlock(&by_id.lock);
    return thread;
}

Thread *thread_hold(Thread *t, int64_t id)
{
    gc_hold_begin(&t->mutator);
    pthread_mutex_lock(&by_id.lock);
    const Entry *entry;
    while ((entry = find_locked(id)) && !entry->begun)
        pthread_cond_wait(&by_id.settled, &by_id.lock);
    if (entry && entry->thread != t)
        gc_hold_request(&entry->thread->mutator);
    pthread_mutex_unlock(&by_id.lock);

    gc_hold_await();
    /* It may have ended before it came to a poll. */
    return entry ? thread_find_stopped(id) : NULL;
}

typedef struct {
    Ref object;
    const Entry *owner;
} OwnerSearch;

static void consider_owner(OwnerSearch *search, const Entry *entry)
{
    if (entry && entry->begun && !search->owner && monitor_seems_owned_by(entry->thread, search->object))
        search->owner = entry;
}

static void visit_node(const void *node, VISIT visit, void *search)
{
    if (visit == postorder || visit == leaf)
        consider_owner(search, *(const Entry *const *)node);
}

Ref thread_find_monitor_owner(Ref object)
{
    if (monitor_is_free(object))
        return REF_NULL;
    OwnerSearch search = {object};
    pthread_mutex_lock(&by_id.lock);
    consider_owner(&search, find_locked(by_id.last_owner_id));
    if (!search.owner)
        twalk_r(by_id.tree, visit_node, &search);
    Ref owner = REF_NULL;
    if (search.owner) {
        by_id.last_owner_id = search.owner->id;
        owner = object_of(search.owner->thread);
    }
    pthread_mutex_unlock(&by_id.lock);
    return owner;
}
