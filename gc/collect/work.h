/* The marking work that threads share: packets of tasks, and the pool of markers that consume them.
 *
 * Invariant: a marked object that is yet to be scanned is in a log, in a queued packet or with a busy marker.
 */
#pragma once

#include "gc/memory/heap.h"

#define PACKET_TASKS 254
#define MARKER_STACK_TASKS (4 * PACKET_TASKS)

typedef enum {
    TASK_OBJECT,
    TASK_SLICE,        /* Slice `number` of the object's tail, and those that it leads to. */
    TASK_REGION_CARDS, /* The cards of granule `number` of an old region. */
    TASK_LARGE_CARDS,  /* The same for an old large object. */
} TaskKind;

typedef struct {
    Ref ref;
    uint32_t kind : 2;
    uint32_t number : 30;
} Task;

typedef struct Packet {
    struct Packet *next;
    size_t count;
    Task tasks[PACKET_TASKS];
} Packet;

/* What one thread needs to mark. Borrowed for a slice of time. */
typedef struct Marker {
    struct Marker *next_idle, *next;
    uint32_t *live_words; /* By region number. */
    RefList discovered;   /* Reference objects whose referents were not marked when they were scanned. */
    size_t count;
    Task stack[MARKER_STACK_TASKS];
} Marker;

/* Adds a task to `*log`, which starts as null and goes to the queue whenever it is full. */
void work_log(Packet **log, Task task);
void work_flush(Packet **log);

/* Marks `ref`, which is current and not null, and logs it, unless it needs no marking. */
static inline void work_shade(Packet **log, Ref ref)
{
    assert(ref && *age_of(ref) != AGE_FREE);
    if (heap_is_traced(ref) && bit_claim(gc_heap.marks, ref))
        work_log(log, (Task){ref, TASK_OBJECT, 0});
}

/* Returns a marker that has some tasks. Waits while there are none but others are busy, then returns null. */
Marker *work_await_marker(void);
/* The same without waiting, for a mutator. Null unless assists are open. */
Marker *work_try_marker(void);
/* A marker with no tasks. */
Marker *work_borrow_marker(void);
/* Queues the tasks that are left. */
void work_return_marker(Marker *marker);
/* Moves a queued packet to the marker's empty stack, if there is one. */
bool work_refill(Marker *marker);
/* Queues the older part of the marker's full stack. */
void work_spill(Marker *marker);

void work_open_assists(bool open);
bool work_is_finished(void);

/* While no marker is busy: these take what all of them have gathered. */
uint32_t work_take_live_words(Ref region);
void work_take_discovered(RefList *list);
