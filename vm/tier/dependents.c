#include "vm/tier/dependents.h"

#include <stdlib.h>

#include "runtime/upcalls.h"
#include "vm/code/sequence.h"
#include "vm/optimize/optimizer.h"
#include "vm/tier/entrance.h"

#define DEPENDENT_BUCKETS 1024

typedef struct Dependent {
    const Method *method;
    Code *code;
    struct Dependent *next;
} Dependent;

static Dependent *dependents[DEPENDENT_BUCKETS]; /* Under tier_lock. */

static Dependent **dependents_of(const Method *method)
{
    return &dependents[method_area_offset(method) / sizeof(Method) % DEPENDENT_BUCKETS];
}

/* A method's flag is set before engine_method_overridden takes the lock, so one of the two sees the other. */
bool dependents_register_locked(Code *code)
{
    const Optimized *optimized = code->optimized;
    for (uint32_t i = 0; i < optimized->assumptions.count; i++)
        if (optimized->assumptions.items[i]->overridden)
            return false;
    for (uint32_t i = 0; i < optimized->assumptions.count; i++) {
        const Method *method = optimized->assumptions.items[i];
        Dependent **list = dependents_of(method);
        if (*list && (*list)->method == method && (*list)->code == code)
            continue;
        Dependent *dependent = xmalloc(sizeof *dependent);
        *dependent = (Dependent){method, code, *list};
        *list = dependent;
    }
    return true;
}

/* With the world stopped, no thread is inside a fused handler or relies on an accumulator. */
void tier_drop_locked(Code *code)
{
    if (code->optimized->dropped)
        return;
    code->optimized->dropped = true;
    for (const Site *site = code->sites + code->site_count; site-- > code->sites;)
        if (site->op == OP_assume || !op_has(site->op, OP_EMPTY))
            cell_publish(code->instructions + site->offset,
                         op_cell(site->op == OP_assume ? OP_exit : site->op));
    Entrance *entrance = entrance_locked(code->optimized->source, code->optimized->entry_site);
    if (entrance->code == code)
        entrance_replace_locked(entrance, NULL);
    else if (entrance->site == 0)
        entrance_forward_calls(code);
}

void tier_drop(Thread *t, Code *code)
{
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&tier_lock);
    tier_drop_locked(code);
    pthread_mutex_unlock(&tier_lock);
    gc_world_resume(&t->mutator);
}

static bool has_dependents(const Method *method)
{
    pthread_mutex_lock(&tier_lock);
    const Dependent *dependent = *dependents_of(method);
    while (dependent && dependent->method != method)
        dependent = dependent->next;
    pthread_mutex_unlock(&tier_lock);
    return dependent;
}

static void unlink_dependent(Dependent **link)
{
    Dependent *dependent = *link;
    *link = dependent->next;
    free(dependent);
}

void engine_method_overridden(Thread *t, Method *method)
{
    if (!has_dependents(method))
        return;
    gc_world_stop(&t->mutator);
    pthread_mutex_lock(&tier_lock);
    for (Dependent **link = dependents_of(method); *link;) {
        if ((*link)->method == method) {
            tier_drop_locked((*link)->code);
            unlink_dependent(link);
        } else {
            link = &(*link)->next;
        }
    }
    pthread_mutex_unlock(&tier_lock);
    gc_world_resume(&t->mutator);
}

void dependents_forget_retired_locked(void)
{
    for (size_t i = 0; i < DEPENDENT_BUCKETS; i++)
        for (Dependent **link = &dependents[i]; *link;)
            if ((*link)->code->optimized->retired)
                unlink_dependent(link);
            else
                link = &(*link)->next;
}
