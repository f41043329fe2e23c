#include "vm/optimize/optimizer.h"

#include <stdlib.h>

#include "runtime/frames/stack_walk.h"
#include "runtime/options/options.h"
#include "vm/code/assembler.h"
#include "vm/code/catches.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"
#include "vm/optimize/builder.h"
#include "vm/optimize/verify.h"

/* Keeps the optimiser's time and memory, which grow faster than the code, within bounds. */
#define MAX_SITES 12000
#define MAX_HANDLERS 2000

bool optimizer_accepts(const Code *code)
{
    return code->frame_slots <= MAX_UNCHECKED_FRAME_SLOTS && code->site_count <= MAX_SITES &&
           (!code->catches || code->catches->count <= MAX_HANDLERS) && code->sites[0].op != OP_check_frame &&
           code->sites[code->site_count > 1].op != OP_check_frame &&
           !stack_walk_reads_arguments(code->method);
}

static void finish_pass(Graph *g, const char *pass)
{
    if (passes.verify)
        verify_graph(g, pass);
}

static Code *run_passes(Graph *g, uint32_t attempts)
{
    build_graph(g, attempts);
    if (plan_has_failed(g->plan))
        return NULL;
    graph_order(g);
    graph_clean(g);
    finish_pass(g, "build");
    if (passes.on[PASS_HOIST]) {
        hoist_invariants(g);
        finish_pass(g, "hoist");
    }
    if (passes.on[PASS_ESCAPE]) {
        escape_replace_objects(g);
        finish_pass(g, "escape");
    }
    if (plan_has_failed(g->plan) || !lower_graph(g))
        return NULL;
    finish_pass(g, "lower");
    if (!allocate_slots(g))
        return NULL;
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
               .is_stopgap = job->is_stopgap};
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

    free(optimized);
    code_free(code);
}
