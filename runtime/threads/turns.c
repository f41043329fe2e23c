#include "runtime/threads/turns.h"

#include <sched.h>
#include <stdatomic.h>

#include "runtime/base/util.h"

/* A longer wait means that the whole process was stopped. */
#define LONGEST_SLICE_NANOS 100000000

bool turns_are_affordable(const TurnDebt *debt, int64_t now)
{
    return atomic_load_explicit(debt, memory_order_relaxed) < now + TURN_CREDIT_NANOS;
}

/* Threads that waited side by side lost the same time, so what is owed already is not added again once the
 * credit is used up. A race only forgets one loss. */
void turns_count_offer(TurnDebt *debt, int64_t start, int64_t end)
{
    if (end - start <= TURN_LOST_NANOS || !turns_are_affordable(debt, end))
        return;
    int64_t repaid = atomic_load_explicit(debt, memory_order_relaxed);
    int64_t lost = end - start < LONGEST_SLICE_NANOS ? end - start : LONGEST_SLICE_NANOS;
    atomic_store_explicit(debt, (repaid > end ? repaid : end) + lost * TURN_REPAYMENT, memory_order_relaxed);
}

/* When the current processor was last offered. */
static _Atomic int64_t *last_offer(void)
{
    static _Atomic int64_t by_processor[CPU_SETSIZE];
    return &by_processor[(unsigned)sched_getcpu() % CPU_SETSIZE];
}

void turns_offer(void)
{
    static TurnDebt debt;
    static _Thread_local int64_t turn_start;
    int64_t now = monotonic_nanos();
    if (now - turn_start < TURN_NANOS || !turns_are_affordable(&debt, now))
        return;
    atomic_store_explicit(last_offer(), now, memory_order_relaxed);
    sched_yield();
    turn_start = monotonic_nanos();
    /* The turns of other workers are no loss. */
    int64_t offered = atomic_load_explicit(last_offer(), memory_order_relaxed);
    turns_count_offer(&debt, offered > now ? offered : now, turn_start);
}
