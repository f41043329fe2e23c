/* Heap sizing: when cycles start, how hard the collector works, and when mutators help it. */
#pragma once

#include "gc/memory/heap.h"

/* The longest that a mutator helps, or that the collector keeps a busy core. */
#define PACER_SLICE_NANOS (200 * MICROSECOND)

void pacer_init(void);

/* After a mutator has taken `size_bytes`. Returns how much may stay committed. */
size_t pacer_note_allocation_locked(size_t size_bytes);
/* By a running mutator before it takes memory: does some of the collector's work if that lags. */
void pacer_assist(void);
uint64_t pacer_take_assist_nanos(void);
/* How much may be young before a minor is due. */
size_t pacer_young_limit_bytes_locked(void);

/* The rest is for the collector's threads. */
CycleKind pacer_due_cycle_locked(void);
/* Whether a program that has gone quiet may hold enough garbage to be worth a major. */
bool pacer_wants_idle_major_locked(void);
/* Whether the heap is large enough to get a major merely because time has passed, and whether one is due. */
bool pacer_plans_review_locked(void);
bool pacer_wants_review_locked(void);
void pacer_start_cycle_locked(void);
/* In the stop at mark start, when no memory is young. */
void pacer_note_snapshot_locked(void);
void pacer_end_cycle_locked(CycleKind kind, size_t live_bytes);
/* After a cycle: whether the heap is about to grow, and a core is free to take the page faults. */
bool pacer_wants_prefault_locked(void);
/* As of the last major. */
size_t pacer_live_bytes(void);
/* Between pieces of work: sleeps briefly if this thread has had a slice of a core that mutators need, unless
 * the cycle is lagging. */
void pacer_rest(void);
