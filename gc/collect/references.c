#include "gc/collect/references.h"

#include "gc/collect/mark.h"
#include "gc/host.h"
#include "gc/memory/card.h"
#include "gc/memory/layout.h"

/* As on HotSpot, an unused soft reference lasts a second for each free megabyte. */
#define SOFT_MILLIS_PER_FREE_MB 1000

/* Only the collector's thread writes these. */
static struct {
    int64_t oldest_kept_timestamp;
    RefList discovered;
    size_t traced_count; /* Of `discovered`: how many references_trace_finalizable has seen. */
    RefList notified;
} cycle;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    RefSlot head;
} pending = {.lock = PTHREAD_MUTEX_INITIALIZER, .filled = PTHREAD_COND_INITIALIZER};

static RefSlot *field(Ref reference, uint32_t offset_bytes)
{
    return layout_slot(gc_address(reference), offset_bytes);
}

/* No marking is under way, so there is nothing to log. */
static void store_field(Ref reference, uint32_t offset_bytes, Ref value)
{
    RefSlot *slot = field(reference, offset_bytes);
    atomic_store_explicit(&slot->bits, value, memory_order_release);
    card_dirty(slot_index(slot));
}

static GcKind kind_of(Ref reference)
{
    return layout_of(gc_address(reference))->kind;
}

void references_begin(CycleKind kind, size_t live_bytes)
{
    int64_t clock = gc_host_swap_soft_clock((int64_t)(gc_nanos() / MILLISECOND));
    int64_t lifetime =
        (int64_t)(gc_excess(gc_heap.config.max_bytes, live_bytes) / MB) * SOFT_MILLIS_PER_FREE_MB;
    if (kind == CYCLE_MAJOR)
        cycle.oldest_kept_timestamp = clock - lifetime;
    else
        cycle.oldest_kept_timestamp = kind == CYCLE_MINOR ? INT64_MIN : INT64_MAX;
}

bool references_holds_strongly(void *object)
{
    GcKind kind = layout_of(object)->kind;
    if (kind == GC_SOFT_REFERENCE) {
        int64_t *timestamp = (int64_t *)((uint8_t *)object + gc_heap.reference.timestamp);
        return __atomic_load_n(timestamp, __ATOMIC_RELAXED) >= cycle.oldest_kept_timestamp;
    }
    /* A final reference that has been notified holds its object until the finalizer has run. */
    return kind == GC_FINAL_REFERENCE && gc_load_unhealed(layout_slot(object, gc_heap.reference.next));
}

void references_trace_finalizable(void)
{
    work_take_discovered(&cycle.discovered);
    for (; cycle.traced_count < cycle.discovered.count; cycle.traced_count++) {
        Ref reference = cycle.discovered.items[cycle.traced_count];
        if (kind_of(reference) == GC_FINAL_REFERENCE)
            mark_finalizable(gc_load(field(reference, gc_heap.reference.referent)));
    }
}

/* Returns whether the host is to be told of `reference`. */
static bool process(Ref reference)
{
    GcKind kind = kind_of(reference);
    RefSlot *slot = field(reference, gc_heap.reference.referent);
    Ref referent = gc_load(slot);
    if (!referent ||
        (kind == GC_PHANTOM_REFERENCE ? heap_survives(referent) : heap_is_strongly_live(referent)))
        return false;
    if (kind == GC_FINAL_REFERENCE) {
        store_field(reference, gc_heap.reference.next, reference);
        return true;
    }
    /* If the program clears it first, it is not enqueued. */
    return atomic_compare_exchange_strong(&slot->bits, &referent, REF_NULL);
}

void references_clear(void)
{
    VECTOR_EACH (reference, &cycle.discovered) {
        if (process(*reference))
            VECTOR_PUSH(&cycle.notified, *reference);
    }
    cycle.discovered.count = cycle.traced_count = 0;
}

void references_publish(void)
{
    if (!cycle.notified.count)
        return;
    Ref last = VECTOR_POP(&cycle.notified), first = last;
    while (cycle.notified.count) {
        Ref reference = VECTOR_POP(&cycle.notified);
        store_field(reference, gc_heap.reference.discovered, first);
        first = reference;
    }
    pthread_mutex_lock(&pending.lock);
    store_field(last, gc_heap.reference.discovered, gc_load(&pending.head));
    atomic_store_explicit(&pending.head.bits, first, memory_order_release);
    pthread_mutex_unlock(&pending.lock);
    pthread_cond_broadcast(&pending.filled);
}

RefSlot *references_pending_root(void)
{
    return &pending.head;
}

bool gc_has_pending_references(void)
{
    return gc_load_unhealed(&pending.head) != REF_NULL;
}

void gc_await_pending_references(Mutator *m)
{
    gc_enter_native(m);
    pthread_mutex_lock(&pending.lock);
    while (!gc_has_pending_references())
        pthread_cond_wait(&pending.filled, &pending.lock);
    pthread_mutex_unlock(&pending.lock);
    gc_leave_native(m);
}

Ref gc_take_pending_references(Mutator *m)
{
    pthread_mutex_lock(&pending.lock);
    Ref head = gc_load(&pending.head);
    gc_root_set(m, &pending.head, REF_NULL);
    pthread_mutex_unlock(&pending.lock);
    return head;
}
