/* The live threads at one moment: their states, stacks and locks, and who waits for whom. They are read while
 * they are stopped, into handles of the reader, whose handle scope must outlast the snapshot. */
#pragma once

#include "runtime/frames/backtrace.h"
#include "runtime/stacks/handle.h"
#include "runtime/threads/thread_index.h"
#include "runtime/threads/thread_view.h"

#define ALL_FRAMES UINT32_MAX
#define UNKNOWN_DEPTH (-1)

typedef struct {
    /* The threads whose stacks are wanted; null for all. The snapshot may hold others too. If just one is
     * wanted, without synchronizers, the others are not stopped. */
    const int64_t *ids;
    size_t id_count;
    uint32_t max_depth;
    bool lock_depths;
    /* A thread keeps no list of the java.util.concurrent locks that it owns, so this searches the heap. */
    bool synchronizers;
    /* Adds samples of the virtual threads that could be in a deadlock. Only if `ids` is null. */
    bool virtual_waiters;
} SnapshotRequest;

typedef struct {
    Handle object;
    int32_t
        depth; /* Of the frame that took it. UNKNOWN_DEPTH if not asked for, or if native code holds locks. */
} HeldLock;

typedef struct ThreadSample {
    int64_t id;
    Handle object;
    const void *address; /* Only a name: the thread may have ended. */
    ThreadView view;
    bool in_native, suspended, is_virtual;

    /* The monitor or the blocker of LockSupport.park that it waits for, and the owner of that. Either handle
     * may hold null. `owner` is null too if the owner is not in the snapshot. */
    Handle awaited, owner_object;
    struct ThreadSample *owner;

    VECTOR(BacktraceFrame) frames;
    VECTOR(HeldLock) monitors; /* Oldest first. */
    VECTOR(HeldLock) released; /* The entries that Object.wait has given up for now. */
    VECTOR(Handle) synchronizers;

    /* The virtual thread that a platform thread carries has the frames and locks that are its own, and waits
     * in its place. Either of these may be null. */
    struct ThreadSample *carried;
    Handle carrier;

    uint32_t visit; /* Private. */
} ThreadSample;

/* Sorted by id. */
typedef VECTOR(ThreadSample) ThreadSnapshot;
typedef VECTOR(ThreadSample *) SampleList;

/* May collect before it reads anything. */
ThreadSnapshot thread_snapshot_take(Thread *t, SnapshotRequest request);
/* Of a platform or virtual thread alone, without hidden frames or owners. Empty if it is not alive. */
ThreadSnapshot thread_snapshot_of_one(Thread *t, Handle thread, bool lock_depths);
ThreadSnapshot thread_snapshot_with_hidden(Thread *t, Handle thread, bool lock_depths);
void thread_snapshot_free(ThreadSnapshot *snapshot);
#define AUTO_FREE_SNAPSHOT __attribute__((cleanup(thread_snapshot_free)))

/* Null if no thread of that id was alive. */
ThreadSample *thread_snapshot_find(const ThreadSnapshot *snapshot, int64_t id);
/* One thread of each deadlock; `owner` leads round the others. Once for a snapshot. The caller frees the
 * items. */
SampleList thread_snapshot_deadlocks(const ThreadSnapshot *snapshot, bool monitors_only);

/* A StackTraceElement[]. */
MUST_USE Ref thread_sample_trace(Thread *t, const ThreadSample *sample);
