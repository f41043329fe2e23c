/* The thread that runs cycles, and requests to it. It starts with the first request. */
#pragma once

#include "gc/memory/heap.h"

typedef struct {
    CycleKind kind;
    uint64_t started; /* The cycles that had begun by the time of the request. */
} CycleTicket;

/* Asks for a cycle at least as thorough as `kind` that begins after this call. */
CycleTicket collector_request_locked(CycleKind kind, GcCause cause);
bool collector_has_served_locked(CycleTicket ticket);
/* Requests a cycle and waits for it in native state. May collect. */
void collector_collect(Mutator *m, CycleKind kind, GcCause cause);
/* Has the collector ask the pacer whether a cycle is due. */
void collector_wake_locked(void);
/* Starts the collector's thread, which sleeps until it is first woken. By then the process may be unable to
 * start threads. */
MUST_USE bool collector_start(void);

bool collector_is_compacting_locked(void);
/* Records and logs a stop of the world by the running cycle. The caller does not hold the heap's lock. */
void collector_announce_pause(bool starting);
void collector_note_pause(const char *name, uint64_t start_nanos, uint64_t nanos);
/* Logs "GC(7) `what` 0.041ms", if logging is on. */
void collector_log_duration(const char *what, uint64_t nanos);
