#include "vm/tier/probation.h"

#include <math.h>
#include <time.h>

#include "vm/code/copies.h"
#include "vm/code/instruction.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/code/select.h"
#include "vm/tier/entrance.h"

/* The busiest site runs 2 to the power of this many times in the first period. Each next one is twice as
 * long, since reading the clock takes time for each thread that there is. */
#define PERIOD_LOG 12
#define MAX_PERIOD_CALLS (1U << 17)
/* A site that runs once in this much CPU time deserves a copy. A thread can keep only some thousands so busy.
 */
#define BUSY_NANOS 250000.0
/* The code of a loop is not timed. Its sites get copies if their heat is at most this far below the greatest.
 */
#define LOOP_HEAT_RANGE 4

static int greatest_heat(const Code *code)
{
    int greatest = HEAT_OF_ENTRY;
    for (uint32_t i = 0; i < code->site_count; i++)
        greatest = code->optimized->hints[i].heat > greatest ? code->optimized->hints[i].heat : greatest;
    return greatest;
}

/* A program that waits, or that shares the machine, still has the same busy sites. */
static int64_t cpu_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void begin_period(Code *code, int64_t now_nanos, uint32_t calls)
{
    code->optimized->period_nanos = now_nanos;
    code->optimized->period_calls = calls;
    instruction_patch(code->instructions + code->optimized->entry_offset, OP_probation, IMMEDIATE_count,
                      passes.hot ? 1 : calls);
}

void probation_begin(Code *code)
{
    if (!engine_copies || !passes.on[PASS_COPIES] || passes.census)
        return;
    const Site *last = &code->sites[code->site_count - 1];
    int calls_log = PERIOD_LOG + HEAT_OF_ENTRY - greatest_heat(code);
    if (code->optimized->entry_site || calls_log <= 0) {
        select_copies(code, (unsigned)greatest_heat(code) - LOOP_HEAT_RANGE);
    } else if (last->op == OP_probation) {
        code->optimized->entry_offset = last->offset;
        begin_period(code, cpu_nanos(), 1U << calls_log);
    }
}

void tier_review(Thread *t)
{
    Code *code = code_at(t->pc);
    Optimized *optimized = code->optimized;
    pthread_mutex_lock(&tier_lock);
    if (optimized->entry_offset && !optimized->superseded && !optimized->dropped) {
        int64_t now_nanos = cpu_nanos();
        double nanos_for_a_call = (double)(now_nanos - optimized->period_nanos + 1) / optimized->period_calls;
        int heat = HEAT_OF_ENTRY + ilogb(nanos_for_a_call / BUSY_NANOS) + 1;
        if (heat < greatest_heat(code)) {
            select_copies(code, heat > 0 ? (unsigned)heat : 0);
            entrance_end_probation_locked(code);
        } else {
            begin_period(code, now_nanos,
                         optimized->period_calls << (optimized->period_calls < MAX_PERIOD_CALLS));
        }
    }
    pthread_mutex_unlock(&tier_lock);
}
