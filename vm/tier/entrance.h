/* The ways from first-level code into optimised code.
 *
 * A method has one piece of optimised code for calls, and one for each loop that has been entered while
 * running. Either is superseded when it exits too often, and dropped when a class breaks one of its
 * assumptions. Superseded code stays valid for the frames that are in it. */
#pragma once

#include <pthread.h>

#include "runtime/base/util.h"
#include "runtime/classes/code.h"
#include "vm/pack/pack_file.h"

/* Guards entrances, requests, dependents and the list of installed code. Held only briefly, and never across
 * a poll. */
extern pthread_mutex_t tier_lock;

typedef enum {
    ENTRANCE_IDLE,
    ENTRANCE_REQUESTED, /* It is queued or being optimised. */
    ENTRANCE_REFUSED,   /* It can never be optimised. */
} EntranceState;

/* A site at which exits have had the code made again. */
typedef struct {
    const Code *code; /* Only compared: it may have been freed. */
    uint32_t site, times;
} Blame;

/* One way into optimised code: the method's entry, or a loop. */
typedef struct Entrance {
    Code *source;
    uint32_t site;
    Code *_Atomic code; /* The present one, or null. A running thread may read it with no lock. */
    EntranceState state;
    uint32_t attempts;
    VECTOR(Blame) blames;
    /* How often in a row memory was lacking, and the requests that are still to be ignored for it. */
    uint32_t shortages, ignored_requests;
    bool is_hot; /* Counts or exits have asked for new code, so any will do. */
    /* The pack's plans that it has not had yet, and when to try them again. */
    PackedMethods plans;
    int64_t retry_nanos, retry_delay_nanos;
    bool wants_plan, is_waiting; /* The second: it is on the list of those that may. */
    struct Entrance *next, *next_queued, *next_waiting;
} Entrance;

/* Makes it if need be. */
Entrance *entrance_locked(Code *source, uint32_t site);
/* Takes no lock. The result is valid until the caller polls. */
Code *entrance_code(const Code *source, uint32_t site);
/* With null code, calls go back to the first level. */
void entrance_replace_locked(Entrance *entrance, Code *code);
/* Sends the calls that still come to superseded code on to the method's present entry. */
void entrance_forward_calls(const Code *code);
/* From now on, calls enter the entrance's code at its start. */
void entrance_end_probation_locked(Code *code);
/* Frees what is kept here for the first-level code of a dead class. */
void entrances_free(Code *source);

/* The count at which the counter at a site next looks for better code. */
uint32_t site_trigger(const Code *source, uint32_t site);
void site_set_trigger(const Code *source, uint32_t site, uint32_t trigger);
