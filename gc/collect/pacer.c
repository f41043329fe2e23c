/* The heap aims at a goal: what the last major left, plus headroom. A minor runs when a third of the headroom
 * is young, and a major when promotion has used half of it. The goal is soft: near it mutators help, and only
 * the maximum stops them. If they still get far ahead of the collector, they are slowed. */
#include "gc/collect/pacer.h"

#include "gc/collect/brake.h"
#include "gc/collect/collector.h"
#include "gc/collect/compact.h"
#include "gc/collect/mark.h"
#include "gc/collect/world.h"

#include <time.h>

#define GOAL_PERCENT_OF_LIVE 135
/* Enough for a short program to finish without a cycle. */
#define LEAST_HEADROOM_BYTES (12 * MB)
/* Headroom covers this much time at the recent rate of allocation, up to a limit. */
#define RATE_WINDOW_NANOS (100 * MILLISECOND)
#define MOST_RATE_HEADROOM_BYTES (64 * MB)
/* A smaller heap is not worth a major when the program goes quiet. */
#define IDLE_MAJOR_BYTES (4 * MB)
/* Mutators may allocate this much between two mark starts without being slowed. */
#define LEAST_UNBRAKED_BYTES (48 * MB)
/* Old objects can die without any promotion to bring on a major. So a heap with this much of them gets a
 * review: a major after a while, which is longer for a larger heap. */
#define REVIEW_BYTES (64 * MB)
#define LEAST_REVIEW_NANOS (15 * SECOND)
#define REVIEWED_BYTES_PER_SECOND (64 * MB)
#define BUSY_REVIEW_FACTOR 4
#define MOST_REVIEW_DOUBLINGS 5
#define NAP_NANOS (100 * MICROSECOND)

/* Written under the heap's lock. */
static struct {
    size_t live_bytes; /* Found by the last major. */
    size_t base_bytes; /* What they took up after it. */
    size_t rate_headroom_bytes;
    size_t headroom_bytes;
    size_t goal_bytes;
    size_t expected_bytes;        /* What the next cycle will see in use at its height. */
    size_t largest_request_bytes; /* Among the young bytes. */
    bool in_cycle, in_review;
    uint64_t major_end_nanos, major_end_allocated_bytes;
    size_t review_doublings; /* The reviews in a row that have found about as much alive as before. */
    uint64_t cycle_start_nanos, cycle_start_allocated_bytes;
    _Atomic uint64_t assist_slice_nanos; /* What a mutator owes at each refill. */
    _Atomic uint64_t assist_total_nanos;
} pacer;

static size_t old_bytes_locked(void)
{
    return gc_excess(gc_heap.used_bytes, gc_heap.young_bytes);
}

static void set_goal_locked(void)
{
    /* Garbage that the major left in place comes out of the headroom. */
    size_t wanted = gc_excess(pacer.live_bytes / 100 * GOAL_PERCENT_OF_LIVE, pacer.base_bytes);
    wanted = gc_max(wanted, pacer.live_bytes / 4);
    wanted = gc_max(wanted, gc_max(pacer.rate_headroom_bytes, LEAST_HEADROOM_BYTES));
    wanted = gc_max(wanted, gc_excess(gc_heap.config.min_bytes, pacer.base_bytes));
    pacer.headroom_bytes = gc_min(wanted, gc_excess(gc_heap.capacity_bytes, pacer.base_bytes));
    pacer.goal_bytes = pacer.base_bytes + pacer.headroom_bytes;
}

void pacer_init(void)
{
    pacer.cycle_start_nanos = pacer.major_end_nanos = gc_nanos();
    set_goal_locked();
}

size_t pacer_young_limit_bytes_locked(void)
{
    return gc_max(pacer.headroom_bytes / 3, REGION_BYTES);
}

CycleKind pacer_due_cycle_locked(void)
{
    /* Right after a minor, so that a major has the young share of the headroom to run in. */
    if (old_bytes_locked() > pacer.base_bytes + gc_max(pacer.headroom_bytes / 2, REGION_BYTES))
        return CYCLE_MAJOR;
    return gc_heap.young_bytes > pacer_young_limit_bytes_locked() ? CYCLE_MINOR : CYCLE_NONE;
}

bool pacer_wants_idle_major_locked(void)
{
    return gc_heap.used_bytes > gc_max(gc_heap.config.min_bytes, IDLE_MAJOR_BYTES);
}

bool pacer_plans_review_locked(void)
{
    return old_bytes_locked() > gc_max(gc_heap.config.min_bytes, REVIEW_BYTES);
}

bool pacer_wants_review_locked(void)
{
    uint64_t wait_nanos = gc_max(gc_heap.used_bytes / REVIEWED_BYTES_PER_SECOND * SECOND, LEAST_REVIEW_NANOS);
    uint64_t now = gc_nanos();
    /* A busy program has more to lose by a major, and is likely to bring one on by itself. */
    if (now - pacer.cycle_start_nanos < wait_nanos / BUSY_REVIEW_FACTOR)
        wait_nanos *= BUSY_REVIEW_FACTOR;
    return pacer_plans_review_locked() && gc_heap.allocated_bytes != pacer.major_end_allocated_bytes &&
           now - pacer.major_end_nanos >= wait_nanos << pacer.review_doublings;
}

static void schedule_review_locked(size_t live_bytes)
{
    bool steady = gc_max(live_bytes, pacer.live_bytes) / 4 * 3 < gc_min(live_bytes, pacer.live_bytes);
    pacer.review_doublings =
        steady ? gc_min(pacer.review_doublings + pacer.in_review, MOST_REVIEW_DOUBLINGS) : 0;
    pacer.major_end_nanos = gc_nanos();
    pacer.major_end_allocated_bytes = gc_heap.allocated_bytes;
}

/* Grows from nothing to a whole slice as the heap nears the goal, or sooner if the maximum is near. */
static uint64_t owed_nanos_locked(void)
{
    size_t ramp_bytes = gc_max(pacer.headroom_bytes / 4, REGION_BYTES);
    size_t start_bytes =
        gc_excess(gc_min(pacer.goal_bytes, gc_excess(gc_heap.capacity_bytes, ramp_bytes)), ramp_bytes);
    return PACER_SLICE_NANOS * gc_min(gc_excess(gc_heap.used_bytes, start_bytes), ramp_bytes) / ramp_bytes;
}

/* Only while a cycle runs or is due, since the end of one is what releases the brake. */
static void set_brake_locked(void)
{
    size_t free_bytes = gc_max(LEAST_UNBRAKED_BYTES + pacer.live_bytes / 4, pacer.headroom_bytes / 2);
    /* One huge array says nothing about the rate of allocation. */
    brake_set_locked(gc_excess(gc_heap.young_bytes, free_bytes + pacer.largest_request_bytes),
                     free_bytes / 4);
}

size_t pacer_note_allocation_locked(size_t size_bytes)
{
    pacer.largest_request_bytes = gc_max(pacer.largest_request_bytes, size_bytes);
    if (pacer.in_cycle) {
        atomic_store_explicit(&pacer.assist_slice_nanos, owed_nanos_locked(), memory_order_relaxed);
        set_brake_locked();
    } else if (pacer_due_cycle_locked() != CYCLE_NONE) {
        collector_wake_locked();
        set_brake_locked();
    }
    /* Never less than at the recent peak, or memory would be returned only to be faulted in again. */
    size_t limit_bytes = gc_max(pacer.goal_bytes, gc_heap.peak_used_bytes) + pacer.headroom_bytes / 16;
    return gc_max(gc_min(limit_bytes, gc_heap.config.max_bytes), gc_heap.used_bytes);
}

void pacer_assist(void)
{
    uint64_t owed_nanos = atomic_load_explicit(&pacer.assist_slice_nanos, memory_order_relaxed);
    if (likely(!owed_nanos))
        return;
    uint64_t start_nanos = gc_nanos();
    if (mark_assist(start_nanos + owed_nanos) || compact_assist(start_nanos + owed_nanos))
        pacer.assist_total_nanos += gc_nanos() - start_nanos;
}

uint64_t pacer_take_assist_nanos(void)
{
    return atomic_exchange(&pacer.assist_total_nanos, 0);
}

static void measure_rate_locked(void)
{
    uint64_t now = gc_nanos();
    double window_share = (double)(now - pacer.cycle_start_nanos) / (double)RATE_WINDOW_NANOS;
    double allocated_bytes = (double)(gc_heap.allocated_bytes - pacer.cycle_start_allocated_bytes);
    /* A moving sum over the window. */
    double in_window = window_share >= 1
                           ? allocated_bytes / window_share
                           : allocated_bytes + (double)pacer.rate_headroom_bytes * (1 - window_share);
    pacer.rate_headroom_bytes = gc_min((size_t)in_window, MOST_RATE_HEADROOM_BYTES);
    pacer.cycle_start_nanos = now;
    pacer.cycle_start_allocated_bytes = gc_heap.allocated_bytes;
}

void pacer_start_cycle_locked(void)
{
    pacer.in_review = pacer_wants_review_locked();
    measure_rate_locked();
    pacer.in_cycle = true;
    /* Live data may have outgrown the goal, and no amount of help would change that. */
    pacer.goal_bytes = gc_max(pacer.goal_bytes, gc_heap.used_bytes + pacer.headroom_bytes / 3);
}

void pacer_note_snapshot_locked(void)
{
    pacer.largest_request_bytes = 0;
    brake_set_locked(0, 1);
}

void pacer_end_cycle_locked(CycleKind kind, size_t live_bytes)
{
    pacer.in_cycle = false;
    pacer.assist_slice_nanos = 0;
    brake_release_locked();
    if (kind != CYCLE_MINOR) {
        schedule_review_locked(live_bytes);
        pacer.live_bytes = live_bytes;
        pacer.base_bytes = old_bytes_locked();
    }
    set_goal_locked();
    /* The next cycle is taken to be like this one, in its survivors and in what is allocated while it runs.
     */
    size_t survivor_bytes = kind == CYCLE_MINOR ? live_bytes : 0;
    pacer.expected_bytes =
        gc_min(gc_heap.used_bytes + pacer_young_limit_bytes_locked() + survivor_bytes, pacer.goal_bytes);
    if (!gc_heap.young_bytes) /* Nobody is allocating. */
        pacer.expected_bytes = 0;
}

static bool cores_are_busy(void)
{
    return world_active_count() >= gc_heap.config.processors;
}

bool pacer_wants_prefault_locked(void)
{
    if (gc_heap.committed_bytes + REGION_BYTES > pacer.expected_bytes || cores_are_busy())
        pacer.expected_bytes = 0;
    return pacer.expected_bytes != 0;
}

size_t pacer_live_bytes(void)
{
    return pacer.live_bytes;
}

void pacer_rest(void)
{
    static _Thread_local uint64_t slice_end_nanos, slice_start_cpu_nanos;
    if (!cores_are_busy() || atomic_load_explicit(&pacer.assist_slice_nanos, memory_order_relaxed))
        return;
    uint64_t now = gc_nanos();
    if (now < slice_end_nanos)
        return;
    /* After a long gap this thread has been waiting, unless its own clock says that it was working. */
    uint64_t cpu_nanos = gc_thread_cpu_nanos();
    if (now < slice_end_nanos + 2 * PACER_SLICE_NANOS ||
        cpu_nanos > slice_start_cpu_nanos + 2 * PACER_SLICE_NANOS)
        nanosleep(&(struct timespec){0, NAP_NANOS}, NULL);
    slice_start_cpu_nanos = cpu_nanos;
    slice_end_nanos = gc_nanos() + PACER_SLICE_NANOS;
}
