/* Each allocation books a stretch of one shared timeline, in proportion to its size, and waits for the end of
 * it. So the rate is that of all threads together, however many they are, and one that allocates little waits
 * seldom. The price of a byte grows with the square of the excess: a collector that is a little late costs
 * nothing, and one that gets no core is soon given all of them. */
#include "gc/collect/brake.h"

#include "gc/collect/world.h"

/* A shorter sleep would cost more than it is worth, so the debt is left for a later allocation. */
#define LEAST_WAIT_NANOS (100 * MICROSECOND)
/* Only so that the sum cannot overflow: the end of the cycle comes first. */
#define MOST_BOOKED_NANOS (3600 * SECOND)

/* Written under the heap's lock. */
static struct {
    _Atomic float nanos_per_byte;
    uint64_t booked_until_nanos; /* 0 if nobody has booked since the last release. */
    _Atomic uint32_t releases;   /* A futex. */
    _Atomic uint64_t waited_nanos;
} brake;

void brake_set_locked(size_t excess_bytes, size_t scale_bytes)
{
    float excess = (float)excess_bytes / (float)scale_bytes;
    atomic_store_explicit(&brake.nanos_per_byte, excess * excess, memory_order_relaxed);
}

void brake_release_locked(void)
{
    brake.nanos_per_byte = 0;
    if (!brake.booked_until_nanos)
        return;
    brake.booked_until_nanos = 0;
    brake.releases++;
    gc_futex_wake_all(&brake.releases);
}

static COLD void book_and_wait(Mutator *m, size_t size_bytes)
{
    uint64_t now = gc_nanos();
    heap_lock();
    float price_nanos = brake.nanos_per_byte * (float)size_bytes;
    uint64_t turn_nanos = now;
    if (price_nanos > 0) {
        turn_nanos = gc_max(brake.booked_until_nanos, now) +
                     (price_nanos < (float)MOST_BOOKED_NANOS ? (uint64_t)price_nanos : MOST_BOOKED_NANOS);
        brake.booked_until_nanos = turn_nanos;
    }
    /* Read with the booking, so that no release after it is missed. */
    uint32_t releases = brake.releases;
    heap_unlock();
    if (turn_nanos < now + LEAST_WAIT_NANOS)
        return;
    gc_enter_native(m);
    while (brake.releases == releases && gc_nanos() < turn_nanos)
        gc_futex_wait_until(&brake.releases, releases, turn_nanos);
    brake.waited_nanos += gc_nanos() - now;
    world_leave_native(m);
}

void brake_await_turn(Mutator *m, size_t size_bytes)
{
    if (unlikely(atomic_load_explicit(&brake.nanos_per_byte, memory_order_relaxed) > 0))
        book_and_wait(m, size_bytes);
}

uint64_t brake_take_waited_nanos(void)
{
    return atomic_exchange(&brake.waited_nanos, 0);
}
