/* Each instruction is run by its own cell, which is always valid. A fused handler only decides what counts as
 * a dispatch: there is none while control falls through its parts. */
#include "vm/observe/stats.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "vm/code/handler_list.h"
#include "vm/decode/coverage.h"
#include "vm/observe/stats_report.h"
#include "vm/observe/stepping.h"

/* A handler's jumps: two for each part, since a branch has one where it is taken. Longer handlers share. */
#define JUMPS_IN_HANDLER 32
#define HISTORY_TABLE_BITS 12

/* Each entry is the handler that a jump went to last. */
typedef struct {
    uint16_t shared_target, own_targets[HANDLER_COUNT * JUMPS_IN_HANDLER];
    uint64_t history; /* The last four targets. */
    uint16_t by_history[JUMP_KIND_COUNT][1 << HISTORY_TABLE_BITS];
} Predictors;

/* One thread at a time writes it. When that ends, another carries on with the same counts. */
typedef struct Tally {
    struct Tally *next, *next_spare; /* Under `lock`. */
    Predictors predictors;
    Counts counts;
} Tally;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Tally *tallies, *spare_tallies;
static pthread_key_t tally_key;
static FILE *json_file;

/* The report reads counts while daemon threads go on. */
static void add(uint64_t *count, int64_t amount)
{
    __atomic_store_n(count, *count + (uint64_t)amount, __ATOMIC_RELAXED);
}

static void release_tally(void *tally)
{
    pthread_mutex_lock(&lock);
    ((Tally *)tally)->next_spare = spare_tallies;
    spare_tallies = tally;
    pthread_mutex_unlock(&lock);
}

static Tally *own_tally(void)
{
    Tally *tally = pthread_getspecific(tally_key);
    if (tally)
        return tally;
    pthread_mutex_lock(&lock);
    tally = spare_tallies;
    if (tally) {
        spare_tallies = tally->next_spare;
    } else {
        tally = xcalloc(1, sizeof *tally);
        tally->next = tallies;
        tallies = tally;
    }
    pthread_mutex_unlock(&lock);
    pthread_setspecific(tally_key, tally);
    return tally;
}

static void predict(uint16_t *entry, uint16_t target, uint64_t *misses)
{
    add(misses, *entry != target);
    *entry = target;
}

static uint32_t history_index(uint64_t history, uint32_t jump)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return (uint32_t)((history * golden_ratio + jump) * golden_ratio >> (64 - HISTORY_TABLE_BITS));
}

static void count_dispatch(Tally *tally, uint32_t jump, uint16_t target)
{
    Predictors *p = &tally->predictors;
    Counts *counts = &tally->counts;
    add(&counts->dispatches, 1);
    predict(&p->shared_target, target, &counts->last_target_misses[JUMP_SHARED]);
    predict(&p->own_targets[jump], target, &counts->last_target_misses[JUMP_OWN]);
    predict(&p->by_history[JUMP_SHARED][history_index(p->history, 0)], target,
            &counts->history_misses[JUMP_SHARED]);
    predict(&p->by_history[JUMP_OWN][history_index(p->history, jump)], target,
            &counts->history_misses[JUMP_OWN]);
    p->history = p->history << 16 | target;
}

void stats_run(Thread *t)
{
    if (!t) {
        stepping_prepare();
        return;
    }
    Tally *tally = own_tally();
    uint32_t handler = 0, part = 0, jump = 0;
    bool fused = false;
    for (Op before = OP_call_static_0;;) {
        const uint8_t *pc = t->pc;
        uint32_t cell = cell_at(pc);
        if (!fused) {
            count_dispatch(tally, jump, (uint16_t)cell);
            handler = cell;
            part = 0;
        }
        Op op = handler_shapes[cell].first_op;
        add(&tally->counts.pairs[before][op], 1);
        if (op == OP_leave)
            return;
        Coverage coverage = coverage_at(pc);
        add(&tally->counts.bytecodes, coverage.bytecodes);
        complete_op(t, 0, op);
        bool moved = t->pc != pc + op_infos[op].size;
        add(&tally->counts.bytecodes, moved ? coverage.more_if_taken : 0);
        jump = handler * JUMPS_IN_HANDLER + (2 * part + moved) % JUMPS_IN_HANDLER;
        fused = !moved && ++part < handler_shapes[handler].length;
        before = op;
    }
}

int64_t stats_clock_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

void stats_count_code(const Code *code, int64_t start_nanos)
{
    int64_t nanos = stats_clock_nanos() - start_nanos;
    Counts *counts = &own_tally()->counts;
    Level level = code->optimized ? LEVEL_OPTIMIZED : LEVEL_FIRST;
    add(&counts->code[level].count, 1);
    add(&counts->code[level].size_bytes, code->size_bytes);
    add(&counts->code[level].decoding_nanos, nanos);
    if (level == LEVEL_FIRST)
        coverage_note_first_level(code);
}

void stats_count_bytecodes(uint64_t count)
{
    add(&own_tally()->counts.bytecodes, (int64_t)count);
}

void stats_count_cache_miss(void)
{
    add(&own_tally()->counts.cache_misses, 1);
}

static void report(void)
{
    AUTO_FREE Counts *total = xcalloc(1, sizeof *total);
    pthread_mutex_lock(&lock);
    for (const Tally *tally = tallies; tally; tally = tally->next)
        for (size_t i = 0; i < sizeof *total / sizeof(uint64_t); i++)
            ((uint64_t *)total)[i] += __atomic_load_n((const uint64_t *)&tally->counts + i, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&lock);
    if (!json_file) {
        stats_write_text(stderr, total);
        return;
    }
    stats_write_json(json_file, total);
    if (ferror(json_file) | fclose(json_file))
        fprintf(stderr, "Cannot write the statistics to %s: %s\n", options.stats, strerror(errno));
}

const char *stats_init(void)
{
    if (*options.stats) {
        json_file = fopen(options.stats, "we");
        if (!json_file)
            return xasprintf("Cannot open %s for -Xstats: %s", options.stats, strerror(errno));
    }
    if (pthread_key_create(&tally_key, release_tally) != 0 || atexit(report) != 0)
        fatal("cannot arrange to report the statistics");
    return NULL;
}
