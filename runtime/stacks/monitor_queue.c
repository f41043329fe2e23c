#include "runtime/stacks/monitor_queue.h"

#include <pthread.h>
#include <stdlib.h>

#include "gc/barrier.h"

#define BUCKET_COUNT 1024
#define WAITERS_PER_CHAIN 4

typedef enum {
    KIND_WAITING,
    KIND_ENTERING,
    KIND_ENTERING_VIRTUAL,
    KIND_COUNT,
} QueueKind;

typedef struct {
    Waiter *first, *last;
} Queue;

typedef struct {
    Queue queues[KIND_COUNT];
} Chain;

/* Zeroed memory is an empty bucket. It has one chain until virtual threads crowd it. Not a HashIndex: each
 * bucket has its own lock, and waiters are linked in order. */
struct Bucket {
    pthread_mutex_t lock;
    uint32_t count, mask;
    Chain *chains, only;
};

static Bucket buckets[BUCKET_COUNT];

Bucket *bucket_lock(uint32_t hash)
{
    Bucket *bucket = &buckets[hash % BUCKET_COUNT];
    pthread_mutex_lock(&bucket->lock);
    return bucket;
}

void bucket_unlock(Bucket *bucket)
{
    pthread_mutex_unlock(&bucket->lock);
}

static Chain *chains_of(Bucket *bucket)
{
    return bucket->chains ? bucket->chains : &bucket->only;
}

static Queue *queue_for(Bucket *bucket, uint32_t hash, QueueKind kind)
{
    return &chains_of(bucket)[hash / BUCKET_COUNT & bucket->mask].queues[kind];
}

static Queue *queue_of(Bucket *bucket, const Waiter *waiter)
{
    QueueKind entering = waiter->thread ? KIND_ENTERING : KIND_ENTERING_VIRTUAL;
    return queue_for(bucket, waiter->hash, waiter->state == QUEUE_WAITING ? KIND_WAITING : entering);
}

static void append(Bucket *bucket, Waiter *waiter)
{
    Queue *queue = queue_of(bucket, waiter);
    waiter->previous = queue->last;
    waiter->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = waiter;
    queue->last = waiter;
}

/* Those on one object keep their order. */
static void grow(Bucket *bucket)
{
    Chain *old = chains_of(bucket), *old_block = bucket->chains;
    uint32_t old_size = bucket->mask + 1;
    bucket->chains = xcalloc(2 * (size_t)old_size, sizeof(Chain));
    bucket->mask = 2 * old_size - 1;
    for (const Chain *chain = old; chain < old + old_size; chain++)
        for (const Queue *queue = chain->queues; queue < chain->queues + KIND_COUNT; queue++)
            for (Waiter *waiter = queue->first, *next; waiter; waiter = next) {
                next = waiter->next;
                append(bucket, waiter);
            }
    free(old_block);
    bucket->only = (Chain){0};
}

void bucket_add(Bucket *bucket, Waiter *waiter, QueueState state)
{
    if (++bucket->count > WAITERS_PER_CHAIN * (bucket->mask + 1))
        grow(bucket);
    waiter->state = state;
    append(bucket, waiter);
}

void bucket_remove(Bucket *bucket, Waiter *waiter)
{
    Queue *queue = queue_of(bucket, waiter);
    *(waiter->previous ? &waiter->previous->next : &queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &queue->last) = waiter->previous;
    if (--bucket->count == 0 && bucket->chains) {
        free(bucket->chains);
        bucket->chains = NULL;
        bucket->mask = 0;
    }
}

static Waiter *find(Waiter *waiter, Ref object, uint32_t hash)
{
    while (waiter && !(waiter->hash == hash && gc_load(waiter->object) == object))
        waiter = waiter->next;
    return waiter;
}

Waiter *bucket_first_waiting(Bucket *bucket, Ref object, uint32_t hash)
{
    return find(queue_for(bucket, hash, KIND_WAITING)->first, object, hash);
}

Waiter *bucket_first_entering(Bucket *bucket, Ref object, uint32_t hash, bool is_virtual)
{
    return find(queue_for(bucket, hash, is_virtual ? KIND_ENTERING_VIRTUAL : KIND_ENTERING)->first, object,
                hash);
}

Waiter *waiter_next(const Waiter *waiter)
{
    return find(waiter->next, gc_load(waiter->object), waiter->hash);
}
