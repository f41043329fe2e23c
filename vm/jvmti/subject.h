/* The thread that a JVMTI function is about, held still until the function's block ends. The rules of
 * gc_world_stop apply meanwhile, so nothing collects and plain references stay valid. */
#pragma once

#include "vm/jvmti/watch.h"

typedef enum {
    HOLD_TO_READ,   /* Stops nobody if it is the caller. */
    HOLD_TO_CHANGE, /* Also keeps other agents from it. */
    HOLD_EVERYONE,
} Hold;

typedef struct {
    Ref object;
    Thread *host;     /* Its own Thread, or its carrier's. Null for a virtual thread that has none. */
    Ref continuation; /* Of a virtual thread. */
    Thread *holder;   /* Null if nobody was stopped. */
} Subject;

/* A null `thread` is the current one. Fails unless it is alive. May collect first. */
MUST_USE jvmtiError subject_hold(Thread *t, jthread thread, Hold hold, Subject *subject);
void subject_release(Subject *subject);
/* The same while the world is stopped, with nothing to release. */
MUST_USE jvmtiError subject_find(Thread *t, jthread thread, Subject *subject);

#define HOLD_SUBJECT(subject, thread, hold)                          \
    __attribute__((cleanup(subject_release))) Subject subject = {0}; \
    JVMTI_CHECK(subject_hold(t, thread, hold, &(subject)))

/* The java.lang.Thread, which need not be alive. Null if it is something else. */
Ref subject_object(Thread *t, jthread thread);
bool thread_object_has_started(Ref thread);

static inline Watch *subject_watch(const Subject *subject)
{
    return watch_of(subject->object);
}

/* Fails if a carrier would not look at its Watch. */
MUST_USE jvmtiError subject_check_watchable(const Subject *subject);
/* Fails unless the subject is the caller or is suspended. */
MUST_USE jvmtiError subject_check_still(const Thread *t, const Subject *subject);
/* Whether its top frame stands between two bytecodes, for an event or because it is suspended. */
bool thread_is_halted(const Thread *thread);
/* Call after changing its Watch. */
void subject_refresh(const Subject *subject);
/* Whether its frames are the top ones of its host. */
bool subject_is_on_top(const Subject *subject);

StackWalk subject_walk(Subject *subject);
uint32_t subject_frame_count(Subject *subject);
/* Leaves `walk` at the frame that lies `depth` beneath the top one. */
MUST_USE jvmtiError subject_find_frame(Subject *subject, jint depth, StackWalk *walk);
/* Where the walk's frame stands. `host` may be null. */
jlocation frame_location(const Thread *host, const StackWalk *walk);
/* As GetThreadState gives it. */
jint subject_state(const Subject *subject);
