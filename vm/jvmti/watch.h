/* What agents have asked of one java.lang.Thread. A virtual thread takes its record from one carrier to the
 * next, so records are found by the thread's id, and Thread.watch is only a cache.
 *
 * A record is changed by its own thread, or while that is held (subject.h). Nothing here collects. */
#pragma once

#include "runtime/frames/stack_walk.h"
#include "vm/jvmti/events.h"

/* A thread that sends any of these runs one instruction at a time: see vm/debug/follow.c. */
#define FOLLOWED_EVENTS                                                         \
    (EVENT_BIT(JVMTI_EVENT_SINGLE_STEP) | EVENT_BIT(JVMTI_EVENT_METHOD_ENTRY) | \
     EVENT_BIT(JVMTI_EVENT_METHOD_EXIT))

typedef struct {
    const Environment *environment;
    uint64_t events;
} EventChoice;

typedef enum {
    SUSPENSION_USUAL, /* Suspended if it is virtual and all of those are. */
    SUSPENSION_ON,
    SUSPENSION_OFF,
} Suspension;

typedef struct Watch {
    int64_t id;
    bool is_virtual;
    Suspension suspension;
    VECTOR(EventChoice) choices;
    uint64_t events; /* Of all the choices. */

    /* Of a thread from RunAgentThread. */
    jvmtiStartFunction agent_function;
    jvmtiEnv *agent_env;
    const void *agent_argument;

    /* vm/debug's. */
    struct Orders *orders; /* Null unless it has some for the thread's frames. */
    RefSlot *thrown; /* A weak root: the exception that was last reported and not yet caught. Or null. */
} Watch;

/* A frame that stands between two bytecodes, where its instruction alone does not tell which. */
typedef struct Halt {
    Thread *thread;
    struct Halt *outer;
    const Value *fp;
    uint32_t bci;
} Halt;

/* Thread.currentThread */
static inline Ref thread_current_object(const Thread *thread)
{
    return thread->virtual_thread ?: thread->object;
}

/* Whether its frames are not those of its current java.lang.Thread. */
static inline bool thread_is_switching(const Thread *thread)
{
    return !thread->virtual_thread != !thread_virtual_mount(thread);
}

bool thread_object_is_virtual(Ref object);

/* Null if the java.lang.Thread has none. That is the caller's, or is held. */
Watch *watch_find(Ref object);
/* Makes it if need be. */
Watch *watch_of(Ref object);
/* Frees the record of the current thread, which is ending. */
void watch_end(Thread *t);

/* `watch` may be null. */
uint64_t watch_enabled(const Watch *watch, const Environment *environment);
void watch_set_enabled(Watch *watch, const Environment *environment, uint64_t events, bool enabled);

bool watch_is_suspended(Ref object);
/* Suspends or resumes all virtual threads, also those that start later. With the world stopped. */
void watches_suspend_virtual(bool suspended);

/* Whether the thread must run one instruction at a time. */
bool watch_follows(const Thread *thread);
/* Makes `thread`, which is the caller or is stopped, act on the record of whichever thread it runs now. */
void watch_refresh(Thread *thread);
/* With the world stopped. */
void watches_refresh_all(void);
