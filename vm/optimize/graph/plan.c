#include "vm/optimize/graph/plan.h"

#include <stdlib.h>

#include "runtime/objects/exception.h"
#include "vm/code/call_tables.h"
#include "vm/code/heat.h"
#include "vm/decode/decoder.h"

#define OTHER_CODE "its code, or code that it inlines, has changed"

void plan_release(Plan *plan)
{
    free(plan->written.items);
    free(plan->notes.items);
}

void plan_fail(Plan *plan, const char *obstacle)
{
    plan->obstacle = plan->obstacle ?: obstacle;
}

uint32_t plan_number(Plan *plan, uint32_t number)
{
    if (!plan_is_followed(plan)) {
        if (plan)
            VECTOR_PUSH(&plan->written, number);
        return number;
    }
    if (plan->next == plan->end)
        plan_fail(plan, OTHER_CODE);
    return plan->obstacle ? number : *plan->next++;
}

uint64_t plan_key(Plan *plan, uint64_t key)
{
    uint64_t high = plan_number(plan, (uint32_t)(key >> 32));
    return high << 32 | plan_number(plan, (uint32_t)key);
}

int64_t plan_run_count(Plan *plan, const Code *code, uint32_t site)
{
    int64_t count = site_run_count(code, site);
    return count < 0 ? count : plan_number(plan, (uint32_t)count);
}

bool plan_allows(Plan *plan, bool possible, const char *obstacle)
{
    bool wanted = plan_number(plan, possible);
    if (wanted && !possible)
        plan_fail(plan, obstacle);
    return wanted && possible;
}

static bool decode_unseen(Thread *t, Method *method)
{
    if (!thread_begin_unseen(t))
        return false;
    bool decoded = decode_method(t, method);
    thread_end_unseen(t);
    exception_take(t);
    return decoded;
}

bool plan_has_code(Plan *plan, Thread *t, Method *method)
{
    bool has_code = method && method_entry(method);
    if (!plan_number(plan, has_code))
        return false;
    if (has_code)
        return true;
    /* Only linking verifies the bytecode. */
    bool may_decode = method && !(method->access & ACC_ABSTRACT) && method->holder->state >= CLASS_LINKED &&
                      method->holder->state != CLASS_ERRONEOUS;
    if (may_decode && decode_unseen(t, method))
        return true;
    plan_fail(plan, "a method that it calls is not ready");
    return false;
}

void plan_expect_method(Plan *plan, const Method *method)
{
    uint32_t key = plan ? (uint32_t)(method_key(method) >> 32) : 0;
    if (plan_number(plan, key) != key)
        plan_fail(plan, "a call leads to another method than it did");
}
