/* The distances between picked bytes are exponential. So no pattern of allocation can keep step with them,
 * and the interval may change at any time. */
#include "runtime/objects/allocation_samples.h"

#include <math.h>

#include "gc/monitoring.h"

typedef struct {
    uint64_t position;     /* Of the byte, among all that the thread allocates. */
    size_t interval_bytes; /* With which it was drawn; 0 if none is. */
} Pick;

_Atomic unsigned allocation_audiences;

static struct {
    AllocationListener *_Atomic listener;
    _Atomic size_t interval_bytes;
} audiences[ALLOCATION_AUDIENCES];

static _Thread_local Pick picks[ALLOCATION_AUDIENCES];

void allocation_samples_space(AllocationAudience audience, size_t interval_bytes)
{
    audiences[audience].interval_bytes = interval_bytes ?: 1;
}

void allocation_samples_listen(AllocationAudience audience, AllocationListener *listener,
                               size_t interval_bytes)
{
    allocation_samples_space(audience, interval_bytes);
    audiences[audience].listener = listener;
    if (listener)
        allocation_audiences |= 1U << audience;
    else
        allocation_audiences &= ~(1U << audience);
}

static Pick draw(uint64_t from, size_t interval_bytes)
{
    static _Atomic uint64_t draws;
    uint64_t bits = atomic_fetch_add_explicit(&draws, 1, memory_order_relaxed) + (uint64_t)monotonic_nanos();
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    double uniform = (double)((bits >> 11) + 1) * 0x1p-53;
    return (Pick){from + (uint64_t)(-log(uniform) * (double)interval_bytes), interval_bytes};
}

/* Returns the weight of the object that ends at `end`, or 0 if it is not picked. */
static size_t advance(Pick *pick, size_t interval_bytes, uint64_t end, size_t size_bytes)
{
    /* A pick that lies behind the object is from before a time without a listener. */
    uint64_t start = end - size_bytes;
    if (pick->position < start || !pick->interval_bytes)
        *pick = draw(start, interval_bytes);
    double chance = pick->position < end ? -expm1(-(double)size_bytes / (double)pick->interval_bytes) : 0;
    if (chance > 0 || pick->interval_bytes != interval_bytes)
        *pick = draw(end, interval_bytes);
    return chance > 0 ? (size_t)((double)size_bytes / chance) : 0;
}

Ref allocation_sample_slow(Thread *t, Ref object, size_t size_bytes)
{
    uint64_t end = gc_allocated_bytes(&t->mutator), nearest = UINT64_MAX;
    size_t weights[ALLOCATION_AUDIENCES] = {0};
    for (AllocationAudience i = 0; i < ALLOCATION_AUDIENCES; i++) {
        if (audiences[i].listener) {
            weights[i] = advance(&picks[i], audiences[i].interval_bytes, end, size_bytes);
            nearest = picks[i].position < nearest ? picks[i].position : nearest;
        }
    }
    gc_limit_buffer(&t->mutator, nearest - end);

    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, object);
    for (AllocationAudience i = 0; i < ALLOCATION_AUDIENCES; i++) {
        AllocationListener *listener = audiences[i].listener;
        if (listener && weights[i])
            listener(t, kept, size_bytes, weights[i]);
    }
    return *kept;
}
