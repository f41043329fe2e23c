#include "vm/tier/tier.h"

#include "vm/code/call_tables.h"
#include "vm/code/heat.h"
#include "vm/code/passes.h"
#include "vm/code/patch.h"
#include "vm/code/select.h"
#include "vm/tier/requests.h"

#define CALLS_TO_IGNORE_PACKED_LOOPS 100000
#define MAX_SITES_TO_SELECT_AGAIN 1000

static void postpone(const Code *source, uint32_t site)
{
    uint64_t trigger = (uint64_t)site_run_count(source, site) + hot_count(source->sites[site].op);
    site_set_trigger(source, site, trigger < UINT32_MAX ? (uint32_t)trigger : UINT32_MAX);
}

/* Gives warm code fused handlers. Returns whether the counter has yet to grow hot. */
static bool warm_up(Code *source, uint32_t site)
{
    uint32_t hot = hot_count(source->sites[site].op);
    if (site_trigger(source, site) != warm_count(source->sites[site].op))
        return false;
    site_set_trigger(source, site, hot);
    pthread_mutex_lock(&patch_lock);
    /* A large method has many loops, and each warms up by itself. */
    if (!source->selected || source->site_count <= MAX_SITES_TO_SELECT_AGAIN)
        select_handlers(source);
    source->selected = true;
    pthread_mutex_unlock(&patch_lock);
    return true;
}

/* Also points the calling instruction at the new entry, if it names the old one. */
void tier_forward(Thread *t)
{
    uint32_t old = method_area_offset(t->pc), entry = method_entry(code_at(t->pc)->method);
    uint32_t *target = (uint32_t *)frame_return_pc(t->java_stack.fp) - 2;
    if (__atomic_load_n(target, __ATOMIC_RELAXED) == old)
        __atomic_store_n(target, entry, __ATOMIC_RELEASE);
    t->pc = method_area_at(entry);
}

/* Loops may enter code of their own, unless the method is called again and again: then code for its calls
 * makes that needless. */
static Entrance *entrance_to_request_locked(Code *source, uint32_t site)
{
    /* Code for calls would never enter the pack's code for a loop. */
    bool has_packed_loops = pack_find_any(source->method).count && !pack_find(source->method, 0).count;
    if (has_packed_loops && site_run_count(source, 0) < CALLS_TO_IGNORE_PACKED_LOOPS)
        return site ? entrance_locked(source, site) : NULL;
    Entrance *entry = site == 0 || site_run_count(source, 0) > 2 ? entrance_locked(source, 0) : NULL;
    if (site == 0 || (entry && !entry->code && entry->state != ENTRANCE_REFUSED))
        return entry;
    return passes.on[PASS_OSR] ? entrance_locked(source, site) : NULL;
}

static void request_code(Thread *t, Code *source, uint32_t site)
{
    pthread_mutex_lock(&tier_lock);
    /* Code that has just been installed has cleared the trigger, which must stay so. */
    Entrance *entrance = NULL;
    if (!entrance_code(source, site)) {
        postpone(source, site);
        entrance = entrance_to_request_locked(source, site);
    }
    if (entrance && request_is_due_locked(entrance))
        request_and_unlock(t, entrance, true);
    else
        pthread_mutex_unlock(&tier_lock);
}

/* What the pack has a plan for need not wait until it is hot. */
static void request_packed_code(Thread *t, Code *source, uint32_t site)
{
    if (!pack_find(source->method, site).count)
        return;
    pthread_mutex_lock(&tier_lock);
    Entrance *entrance = entrance_locked(source, site);
    if (request_is_due_locked(entrance))
        request_and_unlock(t, entrance, false);
    else
        pthread_mutex_unlock(&tier_lock);
}

bool tier_up_entry(Thread *t)
{
    Code *source = code_at(t->pc);
    if (method_entry(source->method) != method_area_offset(t->pc)) {
        tier_forward(t);
        return true;
    }
    if (warm_up(source, 0))
        request_packed_code(t, source, 0);
    else
        request_code(t, source, 0);
    return false;
}

bool tier_up_loop(Thread *t)
{
    Code *source = code_at(t->pc);
    uint32_t site = (uint32_t)(code_site_at(source, t->pc) - source->sites);
    if (warm_up(source, site)) {
        request_packed_code(t, source, site);
        return false;
    }
    const Code *code = entrance_code(source, site);
    if (!code) {
        request_code(t, source, site);
        return false;
    }
    /* An exit turns one frame into several and checks nothing, for which the slack beyond the limit has room
     * once. So a frame that lies out there stays at the first level, and its next call overflows. */
    if (!thread_stack_admits(t, t->java_stack.fp))
        return false;
    t->pc = code->instructions;
    return true;
}
