#include "gc/collect/collector.h"

#include "gc/collect/brake.h"
#include "gc/collect/compact.h"
#include "gc/collect/cycle.h"
#include "gc/collect/pacer.h"
#include "gc/collect/world.h"
#include "gc/host.h"
#include "gc/memory/region.h"
#include "gc/monitoring.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Memory that has not been needed for this long goes back to the system. */
#define IDLE_NANOS (5 * SECOND)
#define IDLE_ALLOCATION_BYTES (1 * MB)
#define REMEMBERED_CYCLES 64
#define REMEMBERED_PAUSES 256

/* Guarded by the heap's lock. */
static struct {
    pthread_cond_t wanted;
    bool running; /* It has been woken once. */
    bool compacting;
    CycleKind requested;
    GcCause cause; /* Of the next cycle. */
    _Atomic uint64_t started;
    uint64_t
        finished[CYCLE_KINDS]; /* The number, from 1, of the last cycle that was at least of each kind. */
    uint64_t total_nanos;
    GcCycle history[REMEMBERED_CYCLES]; /* By number. */
    GcPause pause_history[REMEMBERED_PAUSES];
    uint64_t pauses, pause_nanos;                   /* With those of the running cycle. */
    uint64_t finished_pauses, finished_pause_nanos; /* Without. */
    uint64_t trimmed_nanos;                         /* When idle memory was last returned. */
    GcDetails details;                              /* Only its groups and causes. */
} collector = {.wanted = PTHREAD_COND_INITIALIZER};

static double milliseconds(uint64_t nanos)
{
    return (double)nanos / (double)MILLISECOND;
}

static uint64_t cycle_number(void)
{
    return gc_excess(collector.started, 1);
}

void gc_set_logging(bool on)
{
    __atomic_store_n(&gc_heap.config.log, on, __ATOMIC_RELAXED);
}

static bool is_logging(void)
{
    return __atomic_load_n(&gc_heap.config.log, __ATOMIC_RELAXED);
}

void collector_log_duration(const char *what, uint64_t nanos)
{
    if (!is_logging())
        return;
    char line[128];
    (void)snprintf(line, sizeof line, "GC(%" PRIu64 ") %s %.3fms", cycle_number(), what, milliseconds(nanos));
    gc_host_log(line);
}

static void (*_Atomic pause_watcher)(bool starting);

void gc_watch_pauses(void (*watcher)(bool starting))
{
    pause_watcher = watcher;
}

void collector_announce_pause(bool starting)
{
    void (*watcher)(bool) = pause_watcher;
    if (watcher)
        watcher(starting);
}

void collector_note_pause(const char *name, uint64_t start_nanos, uint64_t nanos)
{
    heap_lock();
    uint64_t number = ++collector.pauses;
    collector.pause_history[number % REMEMBERED_PAUSES] =
        (GcPause){number, start_nanos, start_nanos + nanos, name};
    collector.pause_nanos += nanos;
    heap_unlock();
    collector_log_duration(name, nanos);
}

GcPause gc_pause_numbered(uint64_t number)
{
    heap_lock();
    GcPause pause = collector.pause_history[number % REMEMBERED_PAUSES];
    heap_unlock();
    return pause.number == number ? pause : (GcPause){0};
}

GcCycle gc_cycle_numbered(uint64_t number)
{
    heap_lock();
    GcCycle cycle = collector.history[number % REMEMBERED_CYCLES];
    heap_unlock();
    return cycle.number == number ? cycle : (GcCycle){0};
}

static void log_cycle(CycleKind kind, size_t before_bytes, size_t live_bytes, uint64_t nanos)
{
    static const char *const names[CYCLE_KINDS] = {NULL, "Minor", "Major", "Major (Last Resort)"};
    if (!is_logging())
        return;
    GcStats stats = gc_stats();
    char line[192];
    (void)snprintf(line, sizeof line,
                   "GC(%" PRIu64 ") %s %zuM->%zuM(%zuM) %.3fms, marked %zuK, assists %.3fms, slowed %.3fms",
                   cycle_number(), names[kind], before_bytes / MB, stats.used_bytes / MB,
                   stats.committed_bytes / MB, milliseconds(nanos), live_bytes / KB,
                   milliseconds(pacer_take_assist_nanos()), milliseconds(brake_take_waited_nanos()));
    gc_host_log(line);
}

static size_t run_cycle(CycleKind kind)
{
    cycle_start_marking(kind);
    cycle_finish_marking();
    cycle_clear();
    cycle_reclaim();
    heap_lock();
    collector.compacting = true;
    heap_unlock();
    while (cycle_plan()) {
        compact_flip();
        cycle_copy();
    }
    return cycle_end();
}

static void count_in_group_locked(const GcCycle *cycle)
{
    GcGroup group = !cycle->major                      ? GC_GROUP_MINOR
                    : cycle->cause >= GC_CAUSE_NO_ROOM ? GC_GROUP_AWAITED
                                                       : GC_GROUP_MAJOR;
    collector.details.groups[group].cycles++;
    collector.details.groups[group].pause_nanos += collector.pause_nanos - collector.finished_pause_nanos;
    collector.details.last_cause = cycle->cause;
}

static void collect_locked(CycleKind kind)
{
    uint64_t start_nanos = gc_nanos(), number = ++collector.started;
    size_t before_bytes = gc_heap.used_bytes;
    GcCycle cycle = {.number = number,
                     .start_nanos = start_nanos,
                     .used_before_bytes = before_bytes,
                     .committed_before_bytes = gc_heap.committed_bytes,
                     .major = kind != CYCLE_MINOR,
                     .cause = collector.cause,
                     .first_pause = collector.pauses + 1};
    collector.details.cause = collector.cause;
    collector.cause = GC_CAUSE_PACER;
    collector.requested = CYCLE_NONE;
    pacer_start_cycle_locked();
    heap_unlock();

    size_t live_bytes = run_cycle(kind);
    uint64_t nanos = gc_nanos() - start_nanos;
    log_cycle(kind, before_bytes, live_bytes, nanos);

    heap_lock();
    pacer_end_cycle_locked(kind, live_bytes);
    collector.compacting = false;
    collector.total_nanos += nanos;
    cycle.end_nanos = start_nanos + nanos;
    cycle.used_after_bytes = gc_heap.used_bytes - region_unused_bytes_locked();
    cycle.committed_after_bytes = gc_heap.committed_bytes;
    cycle.pauses = collector.pauses + 1 - cycle.first_pause;
    count_in_group_locked(&cycle);
    collector.finished_pauses = collector.pauses;
    collector.finished_pause_nanos = collector.pause_nanos;
    collector.history[number % REMEMBERED_CYCLES] = cycle;
    for (CycleKind served = CYCLE_MINOR; served <= kind; served++)
        collector.finished[served] = number;
    heap_announce_change_locked();
}

static void return_idle_memory_locked(size_t needed_bytes)
{
    collector.trimmed_nanos = gc_nanos();
    gc_heap.peak_used_bytes = gc_heap.used_bytes;
    heap_unlock();
    while (heap_trim_some(gc_max(needed_bytes, gc_heap.config.min_bytes)))
        pacer_rest();
    heap_lock();
}

/* Sleeps until woken, or for IDLE_NANOS. Returns true if the program all but stopped allocating for that
 * long. */
static bool sleep_until_idle_locked(void)
{
    uint64_t nanos = gc_nanos() + IDLE_NANOS, allocated_bytes = gc_heap.allocated_bytes;
    struct timespec deadline = {(time_t)(nanos / SECOND), (long)(nanos % SECOND)};
    return pthread_cond_clockwait(&collector.wanted, &gc_heap.lock, CLOCK_MONOTONIC, &deadline) ==
               ETIMEDOUT &&
           gc_heap.allocated_bytes - allocated_bytes < IDLE_ALLOCATION_BYTES;
}

static void collect_idly_locked(void)
{
    collector_request_locked(CYCLE_MAJOR, GC_CAUSE_IDLE);
    collect_locked(collector.requested);
}

static void *serve(void *unused)
{
    heap_lock();
    while (!collector.running)
        pthread_cond_wait(&collector.wanted, &gc_heap.lock);
    collector.trimmed_nanos = gc_nanos();
    for (bool tidy = false;;) {
        CycleKind kind = (CycleKind)gc_max(collector.requested, pacer_due_cycle_locked());
        if (kind != CYCLE_NONE) {
            collect_locked(kind);
            tidy = false;
        } else if (pacer_wants_prefault_locked() && region_prefault_locked()) {
            continue;
        } else if (pacer_wants_review_locked()) {
            collect_idly_locked();
            gc_heap.peak_used_bytes = gc_heap.used_bytes; /* What it has freed was not needed. */
            tidy = false;
        } else if (tidy && !pacer_plans_review_locked()) {
            pthread_cond_wait(&collector.wanted, &gc_heap.lock);
        } else if (gc_nanos() - collector.trimmed_nanos >= IDLE_NANOS) {
            return_idle_memory_locked(gc_heap.peak_used_bytes);
        } else if (sleep_until_idle_locked() && !tidy) {
            if (pacer_wants_idle_major_locked())
                collect_idly_locked();
            return_idle_memory_locked(0);
            tidy = true;
        }
    }
    return unused;
}

bool collector_start(void)
{
    return gc_start_thread(serve, "weft-gc") == 0;
}

void collector_wake_locked(void)
{
    collector.running = true;
    pthread_cond_signal(&collector.wanted);
}

CycleTicket collector_request_locked(CycleKind kind, GcCause cause)
{
    collector.cause = (GcCause)gc_max(collector.cause, cause);
    collector.requested = (CycleKind)gc_max(collector.requested, kind);
    collector_wake_locked();
    return (CycleTicket){kind, collector.started};
}

bool collector_has_served_locked(CycleTicket ticket)
{
    return collector.finished[ticket.kind] > ticket.started;
}

void collector_collect(Mutator *m, CycleKind kind, GcCause cause)
{
    gc_enter_native(m);
    heap_lock();
    CycleTicket ticket = collector_request_locked(kind, cause);
    while (!collector_has_served_locked(ticket))
        pthread_cond_wait(&gc_heap.changed, &gc_heap.lock);
    heap_unlock();
    world_leave_native(m);
}

void gc_collect_for(Mutator *m, GcCause cause)
{
    collector_collect(m, CYCLE_MAJOR, cause);
}

void gc_collect(Mutator *m)
{
    gc_collect_for(m, GC_CAUSE_HOST);
}

void gc_collect_thoroughly(Mutator *m)
{
    collector_collect(m, CYCLE_LAST_RESORT, GC_CAUSE_HOST);
}

GcCycle gc_await_cycle(Mutator *m, uint64_t number)
{
    gc_enter_native(m);
    heap_lock();
    while (collector.finished[CYCLE_MINOR] < number)
        pthread_cond_wait(&gc_heap.changed, &gc_heap.lock);
    uint64_t oldest = gc_excess(collector.finished[CYCLE_MINOR], REMEMBERED_CYCLES - 1);
    GcCycle cycle = collector.history[gc_max(number, oldest) % REMEMBERED_CYCLES];
    heap_unlock();
    world_leave_native(m);
    return cycle;
}

bool collector_is_compacting_locked(void)
{
    return collector.compacting;
}

static void add_stats_locked(GcStats *stats)
{
    stats->cycles = collector.finished[CYCLE_MINOR];
    stats->cycle_nanos = collector.total_nanos;
    stats->pauses = collector.finished_pauses;
    stats->pause_nanos = collector.finished_pause_nanos;
}

static GcStats stats_locked(void)
{
    size_t max_bytes = gc_heap.config.max_bytes;
    GcStats stats = {
        .used_bytes = gc_min(gc_heap.used_bytes - region_unused_bytes_locked(), max_bytes),
        .committed_bytes = gc_min(gc_max(gc_heap.committed_bytes, gc_heap.config.min_bytes), max_bytes),
        .max_bytes = max_bytes,
        .highest_used_bytes = gc_min(gc_heap.highest_used_bytes, max_bytes),
        .allocated_bytes = gc_heap.allocated_bytes,
    };
    add_stats_locked(&stats);
    return stats;
}

GcStats gc_stats(void)
{
    heap_lock();
    GcStats stats = stats_locked();
    heap_unlock();
    return stats;
}

GcDetails gc_details(void)
{
    heap_lock();
    GcDetails details = collector.details;
    details.stats = stats_locked();
    details.young_bytes =
        gc_min(gc_excess(gc_heap.young_bytes, region_unused_bytes_locked()), details.stats.used_bytes);
    details.young_limit_bytes = pacer_young_limit_bytes_locked();
    /* Two bitmaps with a bit for each word, and a card for each block. */
    size_t words = gc_heap.committed_bytes / WORD_BYTES;
    details.table_bytes = 2 * words / 8 + words / BLOCK_WORDS;
    details.collecting = collector.started > details.stats.cycles;
    heap_unlock();
    return details;
}

void gc_reset_highest_use(void)
{
    heap_lock();
    gc_heap.highest_used_bytes = gc_heap.used_bytes;
    heap_unlock();
}
