#include "runtime/frames/freeze_plan.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/frames/live_slots.h"

#define FIRST_TABLE_SIZE 256

/* Hashed by pc with linear probing, and never more than half full. Not a HashIndex, since readers take no
 * lock. */
typedef struct Table {
    uint32_t mask, count;
    struct Table *replaced; /* Other threads may still be reading it. */
    FreezePlan *_Atomic plans[];
} Table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table *_Atomic table;

/* The entry that holds the plan, or the empty one where it belongs. */
static inline FreezePlan *_Atomic *probe(Table *in, uint32_t pc, FreezePlan **found)
{
    for (uint32_t i = (uint32_t)(pc * 0x9e3779b97f4a7c15U >> 32);; i++) {
        FreezePlan *_Atomic *entry = &in->plans[i & in->mask];
        /* Pairs with the store in add_plan. */
        *found = atomic_load_explicit(entry, memory_order_acquire);
        if (!*found || (*found)->pc == pc)
            return entry;
    }
}

static Table *grow_locked(Table *old)
{
    uint32_t size = old ? 2 * (old->mask + 1) : FIRST_TABLE_SIZE;
    Table *grown = xcalloc(1, sizeof *grown + size * sizeof grown->plans[0]);
    *grown = (Table){size - 1, old ? old->count : 0, old};
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        FreezePlan *plan = old->plans[i], *absent;
        if (plan)
            *probe(grown, plan->pc, &absent) = plan;
    }
    table = grown;
    return grown;
}

/* The values that are live at the instruction's start include all that are live after it, but for its result.
 */
static void list_slots(FreezePlan *plan, Code *code, const uint8_t *pc)
{
    const Liveness *liveness = engine_liveness(code);
    const SiteLiveness *site = &liveness->sites[code_site_at(code, pc) - code->sites];
    for (LiveWalk live = live_slots(liveness, site->before); live_walk_next(&live);)
        if (!live.is_ref)
            plan->slots[plan->value_count++] = (uint16_t)live.slot;
    for (LiveWalk live = live_slots(liveness, site->across); live_walk_next(&live);)
        if (live.is_ref)
            plan->slots[plan->value_count + plan->ref_count++] = (uint16_t)live.slot;
}

static FreezePlan *plan_new(const uint8_t *pc)
{
    Code *code = code_at(pc);
    FreezePlan *plan = xmalloc(sizeof *plan + code->frame_slots * sizeof plan->slots[0]);
    *plan = (FreezePlan){method_area_offset(pc), code->frame_slots, .method = code->method};
    if (code->method)
        list_slots(plan, code, pc);
    if (code->owner)
        plan->pinned[plan->pinned_count++] = code->owner;
    if (code->constants)
        plan->pinned[plan->pinned_count++] = code->constants;
    return xrealloc(plan, sizeof *plan + (plan->value_count + plan->ref_count) * sizeof plan->slots[0]);
}

static COLD NOINLINE const FreezePlan *add_plan(const uint8_t *pc)
{
    pthread_mutex_lock(&lock);
    Table *in = table;
    if (!in || in->count > in->mask / 2)
        in = grow_locked(in);
    FreezePlan *plan;
    FreezePlan *_Atomic *entry = probe(in, method_area_offset(pc), &plan);
    if (!plan) {
        *entry = plan = plan_new(pc);
        in->count++;
    }
    pthread_mutex_unlock(&lock);
    return plan;
}

const FreezePlan *freeze_plan_at(const uint8_t *pc)
{
    /* Pairs with the store in grow_locked. */
    Table *in = atomic_load_explicit(&table, memory_order_acquire);
    FreezePlan *plan = NULL;
    if (likely(in))
        probe(in, method_area_offset(pc), &plan);
    return likely(plan) ? plan : add_plan(pc);
}

void freeze_plans_forget(void (*visit)(const Code *code))
{
    Table *newest = atomic_exchange(&table, NULL);
    for (uint32_t i = 0; newest && i <= newest->mask; i++) {
        FreezePlan *plan = newest->plans[i];
        if (plan)
            visit(code_at(method_area_at(plan->pc)));
        free(plan);
    }
    for (Table *replaced; newest; newest = replaced) {
        replaced = newest->replaced;
        free(newest);
    }
}
