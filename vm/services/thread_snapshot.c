#include "vm/services/thread_snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "loader/loader.h"
#include "runtime/known.h"
#include "runtime/object.h"
#include "runtime/stack_walk.h"
#include "runtime/threads.h"
#include "vm/reflect/stack_trace.h"
#include "vm/services/frame_locks.h"
#include "vm/services/reachable.h"

#define THREAD "java/lang/Thread"
#define OWNABLE "java/util/concurrent/locks/AbstractOwnableSynchronizer"

typedef struct {
    Handle lock;
    int64_t owner_id;
} OwnedSynchronizer;

typedef struct {
    Thread *reader;
    SnapshotRequest request; /* With its ids sorted. */
    ThreadSnapshot samples;
    ReachableWalk *search;
    VECTOR(OwnedSynchronizer) synchronizers;
} Sampling;

int64_t thread_id_of(Ref thread)
{
    return OBJECT_FIELD(int64_t, thread, KNOWN_OFFSET(THREAD, "tid"));
}

/* For anything that starts with an int64_t. */
static int compare_keys(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

ThreadSample *thread_snapshot_find(const ThreadSnapshot *snapshot, int64_t id)
{
    return snapshot->count
               ? bsearch(&id, snapshot->items, snapshot->count, sizeof(ThreadSample), compare_keys)
               : NULL;
}

static bool may_be_unloaded(const Class *class)
{
    return class->loader != loader_boot() || (class->flags & CLASS_HIDDEN);
}

static void sample_frames(Thread *reader, const Thread *other, ThreadSample *sample, uint32_t max_depth)
{
    const Class *kept = NULL;
    for (StackWalk walk = stack_walk_begin(other);
         sample->frames.count < max_depth && stack_walk_next(&walk);) {
        VECTOR_PUSH(&sample->frames, (BacktraceFrame){walk.method, walk.bci});
        /* The frame may be gone by the time its method is named. */
        if (walk.method->holder != kept && may_be_unloaded(walk.method->holder)) {
            kept = walk.method->holder;
            handle_new(reader, kept->mirror);
        }
    }
}

static bool is_in_native_method(const Thread *other)
{
    StackWalk walk = stack_walk_begin(other);
    return !gc_is_running(&other->mutator) && stack_walk_next(&walk) && (walk.method->access & ACC_NATIVE);
}

/* The java.lang.Thread that owns a java.util.concurrent lock; null for a free one and for any other object.
 */
static Ref synchronizer_owner(Ref object)
{
    const Class *ownable = KNOWN_LOADED_CLASS(OWNABLE);
    return ownable && object_is_instance(object, ownable)
               ? object_get_ref(object, KNOWN_OFFSET(OWNABLE, "exclusiveOwnerThread"))
               : REF_NULL;
}

static void note_if_owned(Ref object, void *context)
{
    Sampling *sampling = context;
    Ref owner = synchronizer_owner(object);
    if (owner)
        VECTOR_PUSH(&sampling->synchronizers,
                    (OwnedSynchronizer){handle_new(sampling->reader, object), thread_id_of(owner)});
}

static void search_synchronizers(Sampling *sampling, Thread *other)
{
    if (!sampling->search)
        sampling->search = reachable_begin(&sampling->reader->mutator, note_if_owned, sampling);
    reachable_add_roots(sampling->search, &other->mutator);
}

static void sample_thread(Thread *other, void *context)
{
    Sampling *sampling = context;
    Thread *reader = sampling->reader;
    const SnapshotRequest *request = &sampling->request;
    ThreadSample sample = {.id = thread_id_of(other->object),
                           .object = handle_new(reader, other->object),
                           .address = other,
                           .view = thread_view(other),
                           .owner_object = handle_new(reader, REF_NULL)};
    sample.in_native = sample.view.activity == ACTIVITY_RUNNING && is_in_native_method(other);
    if (sample.view.activity == ACTIVITY_PARKED) {
        sample.awaited =
            handle_new(reader, object_get_ref(other->object, KNOWN_OFFSET(THREAD, "parkBlocker")));
        *sample.owner_object = synchronizer_owner(*sample.awaited);
    } else {
        sample.awaited = handle_new(reader, thread_awaited_monitor(other));
    }
    for (const Ref *entry = other->locks.base; entry < other->locks.top; entry++)
        VECTOR_PUSH(&sample.monitors, (HeldLock){handle_new(reader, *entry), UNKNOWN_DEPTH});
    if (!request->ids || bsearch(&sample.id, request->ids, request->id_count, sizeof(int64_t), compare_keys))
        sample_frames(reader, other, &sample, request->lock_depths ? ALL_FRAMES : request->max_depth);
    if (request->synchronizers && KNOWN_LOADED_CLASS(OWNABLE))
        search_synchronizers(sampling, other);
    VECTOR_PUSH(&sampling->samples, sample);
}

/* Deals the lock stack out to the frames, outermost first. The top frame may not have its method's lock yet.
 * Any other difference means that locks were taken out of turn, as through JNI, and then nothing is certain.
 */
static void find_lock_depths(ThreadSample *sample)
{
    uint32_t dealt = 0;
    uint32_t missing = 0;
    for (uint32_t depth = sample->frames.count; depth-- > 0;) {
        BacktraceFrame frame = sample->frames.items[depth];
        for (uint32_t count = frame_lock_count(frame.method, frame.bci); count > 0; count--)
            if (dealt < sample->monitors.count)
                sample->monitors.items[dealt++].depth = (int32_t)depth;
            else
                missing += depth > 0;
    }
    if (missing || dealt < sample->monitors.count)
        for (uint32_t i = 0; i < dealt; i++)
            sample->monitors.items[i].depth = UNKNOWN_DEPTH;
}

/* Drops the entries that Object.wait has released, and whatever lies beyond `max_depth`. */
static void trim(ThreadSample *sample, uint32_t max_depth)
{
    Ref released = sample->view.activity == ACTIVITY_PARKED ? REF_NULL : *sample->awaited;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sample->monitors.count; i++)
        if (*sample->monitors.items[i].object != released)
            sample->monitors.items[kept++] = sample->monitors.items[i];
    sample->monitors.count = kept;
    if (sample->frames.count > max_depth)
        sample->frames.count = max_depth;
}

typedef struct {
    int64_t object; /* A Ref. */
    ThreadSample *holder;
} Holding;

static void find_owners(const ThreadSnapshot *snapshot)
{
    VECTOR(Holding) holdings = {0};
    for (uint32_t i = 0; i < snapshot->count; i++) {
        ThreadSample *sample = &snapshot->items[i];
        for (uint32_t j = 0; j < sample->monitors.count; j++)
            VECTOR_PUSH(&holdings, (Holding){*sample->monitors.items[j].object, sample});
    }
    if (holdings.count)
        qsort(holdings.items, holdings.count, sizeof(Holding), compare_keys);
    for (uint32_t i = 0; i < snapshot->count; i++) {
        ThreadSample *sample = &snapshot->items[i];
        if (holdings.count && sample->view.activity != ACTIVITY_PARKED) {
            const Holding *holding = bsearch(&(int64_t){*sample->awaited}, holdings.items, holdings.count,
                                             sizeof(Holding), compare_keys);
            *sample->owner_object = holding ? *holding->holder->object : REF_NULL;
        }
        if (*sample->owner_object)
            sample->owner = thread_snapshot_find(snapshot, thread_id_of(*sample->owner_object));
    }
    free(holdings.items);
}

static void deal_synchronizers(const ThreadSnapshot *snapshot, const Sampling *sampling)
{
    for (uint32_t i = 0; i < sampling->synchronizers.count; i++) {
        ThreadSample *owner = thread_snapshot_find(snapshot, sampling->synchronizers.items[i].owner_id);
        if (owner)
            VECTOR_PUSH(&owner->synchronizers, sampling->synchronizers.items[i].lock);
    }
}

ThreadSnapshot thread_snapshot_take(Thread *t, SnapshotRequest request)
{
    AUTO_FREE int64_t *sorted_ids = xcalloc(request.id_count + 1, sizeof(int64_t));
    if (request.ids) {
        memcpy(sorted_ids, request.ids, request.id_count * sizeof(int64_t));
        qsort(sorted_ids, request.id_count, sizeof(int64_t), compare_keys);
        request.ids = sorted_ids;
    }
    Sampling sampling = {.reader = t, .request = request};
    thread_visit_all(t, sample_thread, &sampling);

    ThreadSnapshot snapshot = sampling.samples;
    if (snapshot.count)
        qsort(snapshot.items, snapshot.count, sizeof(ThreadSample), compare_keys);
    for (uint32_t i = 0; i < snapshot.count; i++) {
        if (request.lock_depths && snapshot.items[i].monitors.count)
            find_lock_depths(&snapshot.items[i]);
        trim(&snapshot.items[i], request.max_depth);
    }
    find_owners(&snapshot);
    deal_synchronizers(&snapshot, &sampling);
    reachable_end(sampling.search);
    free(sampling.synchronizers.items);
    return snapshot;
}

void thread_snapshot_free(ThreadSnapshot *snapshot)
{
    for (uint32_t i = 0; i < snapshot->count; i++) {
        free(snapshot->items[i].frames.items);
        free(snapshot->items[i].monitors.items);
        free(snapshot->items[i].synchronizers.items);
    }
    free(snapshot->items);
}

/* A thread in Object.wait does not want the lock yet. */
static ThreadSample *held_up_by(const ThreadSample *sample, bool monitors_only)
{
    Activity activity = sample->view.activity;
    bool wants_lock = activity == ACTIVITY_BLOCKED || (activity == ACTIVITY_PARKED && !monitors_only);
    return wants_lock && sample->owner != sample ? sample->owner : NULL;
}

/* A thread waits for one other at most, so a walk that meets its own trail has found a cycle. */
SampleList thread_snapshot_deadlocks(const ThreadSnapshot *snapshot, bool monitors_only)
{
    SampleList deadlocks = {0};
    for (uint32_t walk = 1; walk <= snapshot->count; walk++) {
        ThreadSample *sample = &snapshot->items[walk - 1];
        for (; sample && !sample->visit; sample = held_up_by(sample, monitors_only))
            sample->visit = walk;
        if (sample && sample->visit == walk)
            VECTOR_PUSH(&deadlocks, sample);
    }
    return deadlocks;
}

Ref thread_sample_trace(Thread *t, const ThreadSample *sample)
{
    Class *trace_class = KNOWN_CLASS(t, "[Ljava/lang/StackTraceElement;");
    if (!trace_class)
        return REF_NULL;
    HANDLE_SCOPE(t);
    Handle trace = handle_new(t, array_new(t, trace_class, (int32_t)sample->frames.count));
    for (uint32_t i = 0; *trace && i < sample->frames.count; i++) {
        Ref element = stack_trace_element_new(t, sample->frames.items[i].method, sample->frames.items[i].bci);
        if (!element)
            return REF_NULL;
        array_set_ref(t, *trace, (int32_t)i, element);
    }
    return *trace;
}
