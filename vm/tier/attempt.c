#include "vm/tier/attempt.h"

#include "vm/code/copies.h"
#include "vm/code/passes.h"
#include "vm/code/select.h"
#include "vm/pack/accounts.h"
#include "vm/tier/clean_calls.h"
#include "vm/tier/probation.h"

static Code *make_code(Thread *t, Job *job, Plan *plan)
{
    job->plan = plan;
    Code *code = optimize(t, job);
    job->plan = NULL;
    /* The code that its calls went to may have been freed while the optimiser polled. */
    if (code)
        clean_calls(code);
    return code;
}

static char *describe_obstacle(const Plan *plan)
{
    const Method *method = plan->obstacle_method;
    if (!plan->obstacle || !method)
        return xstrdup("its optimised code differs from the pack's");
    return xasprintf("%s, in %s.%s at bytecode %u", plan->obstacle, class_external_name(method->holder),
                     method->name->text, plan->obstacle_bci);
}

static Code *follow(Thread *t, Job *job, const PackedMethod *packed, char **obstacle)
{
    Plan plan = {.next = packed->plan, .end = packed->plan + packed->plan_count};
    Code *code = make_code(t, job, &plan);
    if (code && pack_bind(code, &plan, packed)) {
        account_open(code, &plan, NULL);
    } else if (code) {
        optimized_code_free(code);
        code = NULL;
    }
    if (!code && !*obstacle && options.log_pack)
        *obstacle = describe_obstacle(&plan);
    plan_release(&plan);
    return code;
}

static bool has_packed_code(const Method *method, uint32_t site)
{
    return (site == ANY_SITE ? pack_find_any(method) : pack_find(method, site)).count;
}

Attempt attempt_code(Thread *t, Job *job, PackedMethods plans, bool any_will_do)
{
    AUTO_FREE char *obstacle = NULL;
    for (uint32_t i = 0; i < plans.count; i++) {
        Code *code = follow(t, job, &plans.first[i], &obstacle);
        if (code)
            return (Attempt){code, {plans.first + i + 1, plans.count - i - 1}};
    }
    if (!any_will_do)
        return (Attempt){0};
    Plan plan = {0};
    job->is_packed = pack ? has_packed_code : NULL;
    job->has_probation =
        engine_copies && passes.on[PASS_COPIES] && !job->entry_site && !pack && !options.record_path;
    job->is_stopgap = plans.count && job->entry_site;
    Code *code = make_code(t, job, options.record_path ? &plan : NULL);
    if (code) {
        select_handlers(code);
        probation_begin(code);
        bool was_packed = options.log_pack && pack_find(code->method, job->entry_site).count;
        account_open(code, &plan,
                     obstacle
                         ?: was_packed ? "the pack's code kept exiting, or was dropped"
                                       : "the pack lacks it");
    }
    plan_release(&plan);
    return (Attempt){code, plans};
}
