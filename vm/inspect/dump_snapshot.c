/* jdk.internal.vm.ThreadSnapshot, from which the class library writes dumps that include virtual threads. */
#include "runtime/threads/life_cycle.h"
#include "vm/inspect/thread_snapshot.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define SNAPSHOT "jdk/internal/vm/ThreadSnapshot"
#define LOCK SNAPSHOT "$ThreadLock"

/* The ordinals of BlockerLockType. */
static const int32_t blocker_types[] = {
    [ACTIVITY_RUNNING] = 1, [ACTIVITY_SLEEPING] = 2, [ACTIVITY_WAITING] = 2,
    [ACTIVITY_PARKED] = 0,  [ACTIVITY_BLOCKED] = 1,
};

static Ref lock_new(Thread *t, HeldLock held)
{
    Ref lock = reflect_new_object(t, KNOWN_CLASS(t, LOCK));
    if (lock) {
        OBJECT_FIELD(int32_t, lock, KNOWN_OFFSET(LOCK, "depth")) = held.depth;
        object_set_ref(t, lock, KNOWN_OFFSET(LOCK, "obj"), *held.object);
    }
    return lock;
}

/* Newest first. */
static Ref locks_new(Thread *t, const ThreadSample *sample)
{
    uint32_t count = sample->monitors.count;
    Handle locks = handle_new(t, reflect_new_array(t, KNOWN_CLASS(t, "[L" LOCK ";"), count));
    for (uint32_t i = 0; *locks && i < count; i++)
        if (!reflect_store_element(t, locks, (int32_t)i, lock_new(t, sample->monitors.items[count - 1 - i])))
            return REF_NULL;
    return *locks;
}

static Ref snapshot_new(Thread *t, const ThreadSample *sample)
{
    Handle snapshot = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, SNAPSHOT)));
    if (!*snapshot)
        return REF_NULL;
    Ref object = *snapshot;
    OBJECT_FIELD(int32_t, object, KNOWN_OFFSET(SNAPSHOT, "threadStatus")) = sample->view.status;
    OBJECT_FIELD(int32_t, object, KNOWN_OFFSET(SNAPSHOT, "blockerTypeOrdinal")) =
        blocker_types[sample->view.activity];
    object_set_ref(t, object, KNOWN_OFFSET(SNAPSHOT, "blockerObject"), *sample->awaited);
    object_set_ref(t, object, KNOWN_OFFSET(SNAPSHOT, "carrierThread"),
                   sample->carrier ? *sample->carrier : REF_NULL);
    object_set_ref(t, object, KNOWN_OFFSET(SNAPSHOT, "name"),
                   object_get_ref(*sample->object, KNOWN_OFFSET("java/lang/Thread", "name")));
    bool filled =
        reflect_store(t, snapshot, KNOWN_OFFSET(SNAPSHOT, "stackTrace"), thread_sample_trace(t, sample)) &&
        reflect_store(t, snapshot, KNOWN_OFFSET(SNAPSHOT, "locks"), locks_new(t, sample));
    return filled ? *snapshot : REF_NULL;
}

/* (Thread) gives null if the thread has ended. */
BUILTIN(create)
{
    AUTO_FREE_SNAPSHOT ThreadSnapshot snapshot = thread_snapshot_of_one(t, &args[0].ref, true);
    return reflect_return(t, result, snapshot.count ? snapshot_new(t, snapshot.items) : REF_NULL);
}

const BuiltinEntry dump_snapshot_builtins[] = {{SNAPSHOT, "create", NULL, create}, {0}};
