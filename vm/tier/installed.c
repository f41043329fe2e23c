#include "vm/tier/installed.h"

#include <assert.h>

#include "runtime/frames/freeze_plan.h"
#include "runtime/objects/mirror.h"
#include "runtime/upcalls.h"
#include "vm/code/passes.h"
#include "vm/optimize/optimizer.h"
#include "vm/pack/accounts.h"
#include "vm/tier/clean_calls.h"
#include "vm/tier/dependents.h"
#include "vm/tier/requests.h"

/* The pause that frees code visits every call, so it is worth making only for this much superseded code. With
 * its side tables, code takes several times its own size. */
#define BYTES_WORTH_A_PAUSE ((size_t)256 << 10)
#define BYTES_WORTH_A_MAJOR ((size_t)1 << 20)

/* Under tier_lock. */
static VECTOR(Code *) installed, displaced;
static size_t superseded_bytes; /* Since the last pause. */

static VECTOR(Code *) retired; /* The collector's thread owns it. */

static uint32_t change_count; /* Written with the world stopped. */

static void count_superseded_locked(const Code *code)
{
    bool was_due = superseded_bytes > BYTES_WORTH_A_MAJOR;
    superseded_bytes += code->size_bytes;
    if (!was_due && superseded_bytes > BYTES_WORTH_A_MAJOR)
        gc_request_major();
}

void install_locked(Entrance *entrance, Code *code)
{
    assert(code->optimized->source == entrance->source && code->optimized->entry_site == entrance->site);
    assert(code->constants);
    const Code *old = entrance->code;
    VECTOR_PUSH(&installed, code);
    entrance_replace_locked(entrance, code);
    if (old)
        count_superseded_locked(old);
}

/* Stopping may free old code, so that is looked for afterwards. */
void tier_drop_superseded(Thread *t, const Code *source, uint32_t site)
{
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&tier_lock);
    VECTOR_EACH (code, &installed) {
        const Optimized *optimized = (*code)->optimized;
        if (optimized->source == source && optimized->entry_site == site && optimized->superseded)
            tier_drop_locked(*code);
    }
    pthread_mutex_unlock(&tier_lock);
    gc_world_resume(&t->mutator);
}

void engine_visit_constants(GcRootVisitor visit, void *context)
{
    pthread_mutex_lock(&tier_lock);
    for (uint32_t i = 0; i < installed.count; i++)
        visit(&installed.items[i]->constants, context);
    pthread_mutex_unlock(&tier_lock);
}

static bool is_stale(const Code *code)
{
    /* A census reads all code when the program ends. */
    int32_t count = passes.census ? 0 : array_length(code->constants);
    for (int32_t i = 0; i < count; i++)
        if (gc_fate(array_get_ref(code->constants, i)) != GC_FATE_LIVE)
            return true;
    return false;
}

bool engine_has_stale_code(void)
{
    pthread_mutex_lock(&tier_lock);
    bool found = superseded_bytes > BYTES_WORTH_A_PAUSE;
    for (uint32_t i = 0; i < installed.count && !found; i++)
        found = is_stale(installed.items[i]);
    pthread_mutex_unlock(&tier_lock);
    return found;
}

bool code_is_of_dead_class(const Code *code)
{
    return code->owner && gc_fate(code->owner) == GC_FATE_DEAD;
}

static void note_in_use(const Code *code)
{
    if (code->optimized)
        code->optimized->in_use = true;
}

static void note_code_in_use(Mutator *m)
{
    const Thread *thread = (const Thread *)m;
    Value *fp = thread->java_stack.fp;
    for (const uint8_t *pc = thread->pc; pc;) {
        const Code *code = code_at(pc);
        note_in_use(code);
        frame_pop(code, &pc, &fp);
    }
}

static void withdraw_locked(Code *code)
{
    Entrance *entrance = entrance_locked(code->optimized->source, code->optimized->entry_site);
    if (entrance->code == code) {
        /* Its speculation did not fail, so it does not count as an attempt. */
        entrance->attempts--;
        entrance_replace_locked(entrance, NULL);
    }
}

/* The frames of a parked virtual thread are not visited, but they keep their code's constants live. */
static bool is_abandoned(const Code *code)
{
    return code->optimized->superseded && !code->optimized->in_use && !passes.census &&
           gc_fate(code->constants) != GC_FATE_LIVE;
}

static void retire_locked(void)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < installed.count; i++) {
        Code *code = installed.items[i];
        Optimized *optimized = code->optimized;
        optimized->retired = code_is_of_dead_class(code);
        if (!optimized->retired && is_stale(code)) {
            withdraw_locked(code);
            optimized->retired = !optimized->in_use;
        }
        optimized->retired |= is_abandoned(code);
        optimized->in_use = false;
        if (optimized->retired)
            VECTOR_PUSH(&retired, code);
        else
            installed.items[kept++] = code;
    }
    installed.count = kept;
    superseded_bytes = 0;
}

static bool contains(const Code *code, CodeTest *test, void *context)
{
    bool found = test(code->optimized->source, context);
    for (const uint32_t *inlined = code->optimized->inlined; *inlined && !found; inlined++)
        found = test(method_area_at(*inlined), context);
    return found;
}

void tier_drop_containing(CodeTest *test, void *context)
{
    change_count++;
    pthread_mutex_lock(&tier_lock);
    VECTOR_EACH (code, &installed) {
        if ((*code)->optimized->dropped || !contains(*code, test, context))
            continue;
        if (!(*code)->optimized->superseded)
            count_superseded_locked(*code);
        withdraw_locked(*code);
        tier_drop_locked(*code);
    }
    pthread_mutex_unlock(&tier_lock);
}

static bool is_same_code(const Code *code, void *other)
{
    return code == other;
}

void tier_drop_made_of(const Code *first_level)
{
    tier_drop_containing(is_same_code, (void *)first_level);
}

void tier_keep_displaced(Code *code)
{
    assert(!code->owner);
    pthread_mutex_lock(&tier_lock);
    VECTOR_PUSH(&displaced, code);
    pthread_mutex_unlock(&tier_lock);
}

void tier_visit_code(void (*visit)(Code *code))
{
    pthread_mutex_lock(&tier_lock);
    VECTOR_EACH (code, &installed)
        visit(*code);
    VECTOR_EACH (code, &displaced)
        visit(*code);
    pthread_mutex_unlock(&tier_lock);
}

uint32_t tier_change_count(void)
{
    return change_count;
}

void engine_retire_code(void)
{
    gc_visit_mutators(note_code_in_use);
    keys_forget_dead_classes();
    freeze_plans_forget(note_in_use);
    pthread_mutex_lock(&tier_lock);
    retire_locked();
    requests_forget_dead_locked();
    if (retired.count)
        dependents_forget_retired_locked();
    for (uint32_t i = 0; i < installed.count && retired.count; i++)
        clean_calls(installed.items[i]);
    VECTOR_EACH (code, &displaced)
        clean_calls(*code);
    pthread_mutex_unlock(&tier_lock);
}

void engine_free_retired_code(void)
{
    VECTOR_EACH (code, &retired) {
        account_close(*code);
        optimized_code_free(*code);
    }
    retired.count = 0;
}
