#include "vm/optimize/optimizer.h"

#include <stdlib.h>

#include "runtime/options/options.h"
#include "vm/code/assembler.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"
#include "vm/optimize/improve/improve.h"
#include "vm/optimize/lower/lower.h"
#include "vm/optimize/verify.h"

static void finish_pass(Graph *g, const char *pass)
{
    if (passes.verify)
        verify_graph(g, pass);
}

static void refine(Graph *g)
{
    if (passes.on[PASS_REFINE] && passes.on[PASS_FOLD]) {
        refine_graph(g);
        finish_pass(g, "refine");
    }
}

static void remove_allocations(Graph *g)
{
    bool changed = escape_replace_objects(g);
    finish_pass(g, "escape");
    if (passes.on[PASS_DELAY]) {
        changed |= delay_allocations(g);
        finish_pass(g, "delay");
    }
    if (changed)
        refine(g);
}

static void improve(Graph *g)
{
    /* The builder knew all that there is to know, unless it met a loop. */
    if (g->met_loop && !g->is_irreducible)
        refine(g);
    if (passes.on[PASS_ESCAPE] && !g->is_irreducible)
        remove_allocations(g);
    if (passes.on[PASS_HOIST]) {
        hoist_invariants(g);
        finish_pass(g, "hoist");
    }
    graph_join_blocks(g);
    finish_pass(g, "join");
    if (passes.on[PASS_SINK]) {
        sink_checks(g);
        finish_pass(g, "sink");
    }
}

static Code *run_passes(Graph *g, uint32_t attempts)
{
    build_graph(g, attempts);
    if (plan_has_failed(g->plan))
        return NULL;
    graph_order(g);
    graph_clean(g);
    finish_pass(g, "build");
    improve(g);
    if (plan_has_failed(g->plan) || !lower_graph(g))
        return NULL;
    finish_pass(g, "lower");
    if (!allocate_slots(g))
        return NULL;
    /* A pack's function runs its loops without leaving C. */
    if (passes.on[PASS_VECTOR] && !g->plan)
        vectorize_loops(g);
    if (passes.on[PASS_PRODUCTS])
        join_products(g);
    if (passes.verify)
        verify_slots(g);
    Code *code = emit_code(g);
    if (code && passes.verify)
        verify_code(g, code);
    return code;
}

Code *optimize(Thread *t, Job *job)
{
    HANDLE_SCOPE(t);
    int64_t start_nanos = options.stats ? stats_clock_nanos() : 0;
    Graph g = {.thread = t,
               .root = job->source,
               .entry_site = job->entry_site,
               .plan = job->plan,
               .is_packed = job->is_packed,
               .is_stopgap = job->is_stopgap,
               .has_probation = job->has_probation};
    Code *code = run_passes(&g, job->attempts);
    job->lacked_memory = g.lacked_memory;
    graph_release(&g);
    if (code && options.stats)
        stats_count_code(code, start_nanos);
    return code;
}

void optimized_code_free(Code *code)
{
    Optimized *optimized = code->optimized;
    chunks_free(optimized->records);
    free((void *)optimized->states.items);
    free((void *)optimized->assumptions.items);
    free(optimized->hints);
    free(optimized);
    code_free(code);
}
