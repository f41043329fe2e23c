#include "vm/jdk/invoke/shared_methods.h"

#include "runtime/base/util.h"

#define BUCKET_COUNT 512

typedef struct SharedMethod {
    struct SharedMethod *next;
    Method *method;
} SharedMethod;

/* Entries are pushed with release, read with acquire, and never change or leave. */
static SharedMethod *_Atomic buckets[BUCKET_COUNT];

static SharedMethod *_Atomic *bucket_of(const Symbol *name, const Symbol *descriptor)
{
    return &buckets[(name->hash ^ descriptor->hash) % BUCKET_COUNT];
}

Method *shared_methods_find(const Symbol *name, const Symbol *descriptor)
{
    /* Pairs with the push of the newest entry. */
    const SharedMethod *entry = atomic_load_explicit(bucket_of(name, descriptor), memory_order_acquire);
    for (; entry; entry = entry->next)
        if (entry->method->name == name && entry->method->descriptor == descriptor)
            return entry->method;
    return NULL;
}

void shared_methods_add(Method *method)
{
    SharedMethod *_Atomic *bucket = bucket_of(method->name, method->descriptor);
    SharedMethod *entry = xmalloc(sizeof *entry);
    *entry = (SharedMethod){atomic_load(bucket), method};
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry))
        continue;
}
