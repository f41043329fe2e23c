#include "vm/inspect/thread_snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "gc/reachable.h"
#include "loader/registry/loaders.h"
#include "runtime/base/hash_index.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/stacks/handle.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_list.h"
#include "runtime/threads/virtual_monitor.h"
#include "vm/inspect/virtual_threads.h"
#include "vm/jdk/continuation/continuation.h"
#include "vm/jdk/stack/frame_locks.h"
#include "vm/jdk/stack/stack_trace.h"

#define THREAD "java/lang/Thread"
#define OWNABLE "java/util/concurrent/locks/AbstractOwnableSynchronizer"
#define FEW_THREADS_FRACTION 16

typedef struct {
    Handle lock;
    int64_t owner_id;
} OwnedSynchronizer;

typedef struct {
    Thread *reader;
    SnapshotRequest request; /* With its ids sorted. */
    ThreadSnapshot samples;
    HashIndex virtual_index; /* The samples of virtual threads, by id. */
    ReachableWalk *search;
    VECTOR(OwnedSynchronizer) synchronizers;
} Sampling;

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

static void sample_frames(Thread *reader, StackWalk walk, ThreadSample *sample, uint32_t max_depth)
{
    const Class *kept = NULL;
    while (sample->frames.count < max_depth && stack_walk_next(&walk)) {
        VECTOR_PUSH(&sample->frames, (BacktraceFrame){walk.method, walk.bci});
        /* The frame may be gone by the time its method is named. */
        if (walk.method->flags & METHOD_REPLACED)
            handle_new(reader, walk.method->version->layout.owner);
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

static void sample_awaited(ThreadSample *sample, Ref monitor)
{
    bool parked = sample->view.activity == ACTIVITY_PARKED;
    *sample->awaited =
        parked ? object_get_ref(*sample->object, KNOWN_OFFSET(THREAD, "parkBlocker")) : monitor;
    *sample->owner_object = parked ? synchronizer_owner(*sample->awaited) : REF_NULL;
}

static ThreadSample sample_begin(Thread *reader, Ref object, ThreadView view)
{
    return (ThreadSample){.id = thread_id_of(object),
                          .object = handle_new(reader, object),
                          .view = view,
                          .awaited = handle_new(reader, REF_NULL),
                          .owner_object = handle_new(reader, REF_NULL)};
}

static void sample_lock(Thread *reader, ThreadSample *sample, Ref object)
{
    VECTOR_PUSH(&sample->monitors, (HeldLock){handle_new(reader, object), UNKNOWN_DEPTH});
}

/* Of the platform thread, or else of the virtual thread that it carries. */
static ThreadSample sample_running(Thread *reader, const Thread *other, bool virtual, uint32_t max_depth)
{
    const Mount *mount = thread_virtual_mount(other);
    const Ref *boundary = mount ? other->locks.base + mount->outer_locks : other->locks.top;
    ThreadSample sample =
        sample_begin(reader, virtual ? other->virtual_thread : other->object, thread_view(other));
    sample.address = other;
    if (virtual || !mount) {
        sample.in_native = sample.view.activity == ACTIVITY_RUNNING && is_in_native_method(other);
        sample.suspended = thread_is_suspended(other);
        sample_awaited(&sample, thread_awaited_monitor(other));
    }
    sample.is_virtual = virtual;
    if (virtual)
        sample.carrier = handle_new(reader, other->object);
    const Ref *end = virtual ? other->locks.top : boundary;
    for (const Ref *entry = virtual ? boundary : other->locks.base; entry < end; entry++)
        sample_lock(reader, &sample, *entry);
    sample_frames(reader, virtual ? stack_walk_begin(other) : stack_walk_begin_carrier(other), &sample,
                  max_depth);
    return sample;
}

static ThreadSample sample_suspended(Thread *reader, Ref virtual_thread)
{
    ThreadSample sample = sample_begin(reader, virtual_thread, virtual_thread_view(virtual_thread));
    sample.is_virtual = true;
    Handle continuation =
        handle_new(reader, object_get_ref(virtual_thread, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "cont")));
    sample_awaited(&sample, continuation_awaited_monitor(*continuation));
    Ref chunk = frozen_chunk(*continuation);
    for (uint32_t i = 0; i < frozen_lock_count(chunk); i++)
        sample_lock(reader, &sample, frozen_lock(chunk, i));
    sample_frames(reader, stack_walk_begin_frozen(continuation), &sample, ALL_FRAMES);
    return sample;
}

static bool carries_frames(const Thread *thread)
{
    return thread->virtual_thread && thread_virtual_mount(thread);
}

static ThreadSample sample_platform_thread(Thread *reader, const Thread *other, uint32_t max_depth)
{
    ThreadSample sample = sample_running(reader, other, false, max_depth);
    if (carries_frames(other)) {
        sample.carried = xmalloc(sizeof *sample.carried);
        *sample.carried = sample_running(reader, other, true, max_depth);
    }
    return sample;
}

/* Finding the frame of each lock takes all frames. */
static uint32_t depth_to_sample(const SnapshotRequest *request)
{
    return request->lock_depths ? ALL_FRAMES : request->max_depth;
}

static void add_virtual(Sampling *sampling, ThreadSample sample)
{
    hash_index_add(&sampling->virtual_index, hash_two((uint64_t)sample.id, 0), sampling->samples.count);
    VECTOR_PUSH(&sampling->samples, sample);
}

static bool has_virtual(const Sampling *sampling, int64_t id)
{
    for (HashProbe probe = hash_index_probe(&sampling->virtual_index, hash_two((uint64_t)id, 0));
         hash_probe_next(&probe);)
        if (sampling->samples.items[probe.position].id == id)
            return true;
    return false;
}

static void sample_thread(Thread *other, void *context)
{
    Sampling *sampling = context;
    const SnapshotRequest *request = &sampling->request;
    int64_t id = thread_id_of(other->object);
    bool wanted = !request->ids || bsearch(&id, request->ids, request->id_count, sizeof id, compare_keys);
    VECTOR_PUSH(&sampling->samples,
                sample_platform_thread(sampling->reader, other, wanted ? depth_to_sample(request) : 0));
    if (request->virtual_waiters && carries_frames(other))
        add_virtual(sampling, sample_running(sampling->reader, other, true, ALL_FRAMES));
    if (request->synchronizers && KNOWN_LOADED_CLASS(OWNABLE))
        search_synchronizers(sampling, other);
}

/* Adds a virtual thread that has no carrier, if it waits for a lock. */
static void sample_if_waiting(Ref thread, void *context)
{
    Sampling *sampling = context;
    if (!virtual_thread_is_alive(thread))
        return;
    Activity activity = virtual_thread_view(thread).activity;
    bool waits = activity == ACTIVITY_BLOCKED ||
                 (activity == ACTIVITY_PARKED &&
                  synchronizer_owner(object_get_ref(thread, KNOWN_OFFSET(THREAD, "parkBlocker"))));
    if (waits && !has_virtual(sampling, thread_id_of(thread)))
        add_virtual(sampling, sample_suspended(sampling->reader, thread));
}

/* The owners of locks are followed too, since not every virtual thread is listed. */
static void sample_virtual_waiters(Sampling *sampling)
{
    virtual_threads_visit(sample_if_waiting, sampling);
    for (uint32_t i = 0; i < sampling->samples.count; i++)
        if (*sampling->samples.items[i].owner_object)
            sample_if_waiting(*sampling->samples.items[i].owner_object, sampling);
    hash_index_free(&sampling->virtual_index);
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

/* Sets aside the entries that Object.wait has released, and drops whatever lies beyond `max_depth`. */
static void trim(ThreadSample *sample, uint32_t max_depth)
{
    Ref released = sample->view.activity == ACTIVITY_PARKED ? REF_NULL : *sample->awaited;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sample->monitors.count; i++)
        if (*sample->monitors.items[i].object != released)
            sample->monitors.items[kept++] = sample->monitors.items[i];
        else
            VECTOR_PUSH(&sample->released, sample->monitors.items[i]);
    sample->monitors.count = kept;
    if (sample->frames.count > max_depth)
        sample->frames.count = max_depth;
}

static void finish_sample(ThreadSample *sample, bool lock_depths, uint32_t max_depth)
{
    if (lock_depths && sample->monitors.count)
        find_lock_depths(sample);
    trim(sample, max_depth);
    if (sample->carried)
        finish_sample(sample->carried, lock_depths, max_depth);
}

typedef struct {
    int64_t object; /* A Ref. */
    ThreadSample *holder;
} Holding;

/* A carrier counts as the holder of its virtual thread's monitors, unless that has a sample of its own. */
static void find_owners(const ThreadSnapshot *snapshot, bool has_virtual_threads)
{
    VECTOR(Holding) holdings = {0};
    for (uint32_t i = 0; i < snapshot->count; i++) {
        ThreadSample *sample = &snapshot->items[i];
        for (const ThreadSample *part = sample; part; part = has_virtual_threads ? NULL : part->carried)
            for (uint32_t j = 0; j < part->monitors.count; j++)
                VECTOR_PUSH(&holdings, (Holding){*part->monitors.items[j].object, sample});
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

/* Samples only the threads that were asked for. Several are stopped together, so that their samples agree. */
static ThreadSnapshot snapshot_of_few(Thread *t, const SnapshotRequest *request)
{
    ThreadSnapshot snapshot = {0};
    if (request->id_count > 1)
        threads_stop(t);
    for (const int64_t *id = request->ids; id < request->ids + request->id_count; id++) {
        const Thread *other = request->id_count > 1 ? thread_find_stopped(*id) : thread_hold(t, *id);
        if (!other)
            continue;
        ThreadSample sample = sample_platform_thread(t, other, depth_to_sample(request));
        if (*sample.awaited && sample.view.activity != ACTIVITY_PARKED)
            *sample.owner_object = thread_find_monitor_owner(*sample.awaited);
        VECTOR_PUSH(&snapshot, sample);
    }
    gc_world_resume(&t->mutator);
    for (uint32_t i = 0; i < snapshot.count; i++)
        finish_sample(&snapshot.items[i], request->lock_depths, request->max_depth);
    return snapshot;
}

/* For a large share of the threads, it is cheaper to sample all than to search for each lock's owner. */
static bool asks_for_few(const SnapshotRequest *request)
{
    return request->id_count > 0 && !request->synchronizers &&
           request->id_count <= 1 + thread_counts().live / FEW_THREADS_FRACTION;
}

ThreadSnapshot thread_snapshot_take(Thread *t, SnapshotRequest request)
{
    AUTO_FREE int64_t *sorted_ids = xcalloc(request.id_count + 1, sizeof(int64_t));
    if (request.ids) {
        memcpy(sorted_ids, request.ids, request.id_count * sizeof(int64_t));
        qsort(sorted_ids, request.id_count, sizeof(int64_t), compare_keys);
        request.ids = sorted_ids;
    }
    if (asks_for_few(&request))
        return snapshot_of_few(t, &request);
    Sampling sampling = {.reader = t, .request = request};
    threads_stop(t);
    threads_visit_stopped(sample_thread, &sampling);
    if (request.virtual_waiters)
        sample_virtual_waiters(&sampling);
    gc_world_resume(&t->mutator);

    ThreadSnapshot snapshot = sampling.samples;
    if (snapshot.count)
        qsort(snapshot.items, snapshot.count, sizeof(ThreadSample), compare_keys);
    for (uint32_t i = 0; i < snapshot.count; i++)
        finish_sample(&snapshot.items[i], request.lock_depths, request.max_depth);
    find_owners(&snapshot, request.virtual_waiters);
    deal_synchronizers(&snapshot, &sampling);
    reachable_end(sampling.search);
    free(sampling.synchronizers.items);
    return snapshot;
}

typedef struct {
    Handle wanted;
    const Thread *host; /* Its own Thread, or its carrier's. */
} Search;

static void find_host(Thread *other, void *context)
{
    Search *search = context;
    if (other->object == *search->wanted ||
        (other->virtual_thread == *search->wanted && carries_frames(other)))
        search->host = other;
}

/* Stops only the thread, or the carrier of a virtual one. Adds nothing if it is not running there. */
static void sample_on_host(Thread *t, Handle thread, ThreadSnapshot *snapshot)
{
    bool virtual = virtual_thread_is_alive(*thread);
    Ref host = virtual ? object_get_ref(*thread, KNOWN_OFFSET(VIRTUAL_THREAD_CLASS, "carrierThread"))
                       : *thread;
    if (!host)
        return;
    Search search = {thread};
    Thread *other = thread_hold(t, thread_id_of(host));
    if (other)
        find_host(other, &search);
    if (search.host)
        VECTOR_PUSH(snapshot, sample_running(t, search.host, virtual, ALL_FRAMES));
    gc_world_resume(&t->mutator);
}

/* Any carrier may take up a virtual thread at any time, so all must be stopped. */
static void sample_virtual_anywhere(Thread *t, Handle thread, ThreadSnapshot *snapshot)
{
    Search search = {thread};
    threads_stop(t);
    bool alive = virtual_thread_is_alive(*thread);
    if (alive && virtual_thread_view(*thread).activity == ACTIVITY_RUNNING)
        threads_visit_stopped(find_host, &search);
    if (search.host)
        VECTOR_PUSH(snapshot, sample_running(t, search.host, true, ALL_FRAMES));
    else if (alive)
        VECTOR_PUSH(snapshot, sample_suspended(t, *thread));
    gc_world_resume(&t->mutator);
}

/* A lock of a hidden frame goes to the next frame beneath it. */
static void drop_hidden_frames(ThreadSample *sample)
{
    uint32_t kept = 0, lock = sample->monitors.count;
    for (uint32_t depth = 0; depth < sample->frames.count; depth++) {
        while (lock > 0 && sample->monitors.items[lock - 1].depth == (int32_t)depth)
            sample->monitors.items[--lock].depth = (int32_t)kept;
        if (!(sample->frames.items[depth].method->flags & METHOD_HIDDEN))
            sample->frames.items[kept++] = sample->frames.items[depth];
    }
    sample->frames.count = kept;
}

ThreadSnapshot thread_snapshot_with_hidden(Thread *t, Handle thread, bool lock_depths)
{
    ThreadSnapshot snapshot = {0};
    sample_on_host(t, thread, &snapshot);
    if (!snapshot.count && virtual_thread_is_alive(*thread))
        sample_virtual_anywhere(t, thread, &snapshot);
    if (snapshot.count)
        finish_sample(snapshot.items, lock_depths, ALL_FRAMES);
    return snapshot;
}

ThreadSnapshot thread_snapshot_of_one(Thread *t, Handle thread, bool lock_depths)
{
    ThreadSnapshot snapshot = thread_snapshot_with_hidden(t, thread, lock_depths);
    if (snapshot.count)
        drop_hidden_frames(snapshot.items);
    return snapshot;
}

static void sample_release(ThreadSample *sample)
{
    free(sample->frames.items);
    free(sample->monitors.items);
    free(sample->released.items);
    free(sample->synchronizers.items);
    if (sample->carried)
        sample_release(sample->carried);
    free(sample->carried);
}

void thread_snapshot_free(ThreadSnapshot *snapshot)
{
    for (uint32_t i = 0; i < snapshot->count; i++)
        sample_release(&snapshot->items[i]);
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
