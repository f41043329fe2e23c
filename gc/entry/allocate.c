/* The slow paths of allocation: refilling buffers, large and pinned objects, and waiting at a full heap. */
#include "gc/collect/brake.h"
#include "gc/collect/collector.h"
#include "gc/collect/pacer.h"
#include "gc/collect/stress.h"
#include "gc/collect/world.h"
#include "gc/memory/large.h"
#include "gc/memory/layout.h"
#include "gc/memory/pages.h"
#include "gc/memory/pinned.h"
#include "gc/memory/region.h"
#include "gc/monitoring.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_BUFFER_WORDS 256U
#define LAST_BUFFER_WORDS 4096U
/* A longer object that does not fit in the buffer is placed beside it, which bounds the waste. */
#define BUFFERED_LIMIT_WORDS 256U
/* A longer run is left to fault in page by page, since its array may never be filled. */
#define POPULATE_LIMIT_BYTES (1 * MB)
/* More cycles for a large object that lacks addresses: one to move the regions that the first last resort
 * found no low place for, and one to give up the addresses that they leave. */
#define PACKING_CYCLES 2

typedef enum {
    SPACE_YOUNG,
    SPACE_PINNED,
    SPACE_LARGE
} Space;

typedef struct {
    Space space;
    uint32_t class_id, length;
    size_t size_bytes;
    uint32_t buffer_words; /* For SPACE_YOUNG, how much to take if it is there. */
    Memory memory;         /* The result. */
    ExtentList dirty;      /* For SPACE_LARGE, what is to be zeroed. */
} Request;

/* Threads that found the heap full are served in order, and nobody overtakes them. Guarded by the heap's
 * lock. */
static struct {
    uint64_t next_ticket, serving;
} stalls;

static bool attempt_locked(Request *request)
{
    uint32_t words = (uint32_t)(request->size_bytes / WORD_BYTES);
    Extent *extent = &request->memory.extent;
    if (request->space == SPACE_YOUNG)
        return region_take_young_locked(words, (uint32_t)gc_max(words, request->buffer_words),
                                        &request->memory);
    if (request->space == SPACE_LARGE)
        return large_take_locked(request->size_bytes, extent, &request->dirty);
    extent->start = pinned_allocate_locked(request->class_id, request->size_bytes, request->length);
    return extent->start != REF_NULL;
}

/* Returns, running, with the lock held again. */
static void await_change_locked(Mutator *m)
{
    uint64_t seen = gc_heap.changes;
    heap_unlock();
    gc_enter_native(m);
    heap_lock();
    while (gc_heap.changes == seen)
        pthread_cond_wait(&gc_heap.changed, &gc_heap.lock);
    heap_unlock();
    world_leave_native(m);
    heap_lock();
}

static bool attempt_during_cycle_locked(Mutator *m, Request *request, CycleKind kind)
{
    CycleTicket ticket = collector_request_locked(kind, GC_CAUSE_NO_ROOM);
    /* A later cycle that is compacting holds memory twice, so a failure then proves nothing. */
    while (!collector_has_served_locked(ticket) || collector_is_compacting_locked()) {
        await_change_locked(m);
        if (attempt_locked(request))
            return true;
    }
    return false;
}

static COLD bool stall_locked(Mutator *m, Request *request)
{
    uint64_t ticket = stalls.next_ticket++;
    while (stalls.serving != ticket)
        await_change_locked(m);
    bool served = attempt_locked(request);
    CycleKind kind = request->size_bytes > gc_heap.capacity_bytes ? CYCLE_LAST_RESORT : CYCLE_MINOR;
    for (; !served && kind <= CYCLE_LAST_RESORT; kind++)
        served = attempt_during_cycle_locked(m, request, kind);
    for (int i = 0; !served && gc_heap.lacks_addresses && i < PACKING_CYCLES; i++)
        served = attempt_during_cycle_locked(m, request, CYCLE_LAST_RESORT);
    gc_heap.lacks_addresses = false;
    stalls.serving++;
    heap_announce_change_locked();
    return served;
}

/* Does not poll once it has the memory. */
static bool obtain(Mutator *m, Request *request)
{
    size_t size_bytes = gc_max(request->size_bytes, request->buffer_words * WORD_BYTES);
    pacer_assist();
    brake_await_turn(m, size_bytes);
    gc_poll(m);
    if (unlikely(gc_heap.config.stress))
        stress_count_work(m, size_bytes);

    uint64_t stall_start = 0;
    heap_lock();
    bool served = stalls.serving == stalls.next_ticket && attempt_locked(request);
    if (unlikely(!served)) {
        stall_start = gc_nanos();
        served = stall_locked(m, request);
    }
    size_t commit_limit = pacer_note_allocation_locked(served ? size_bytes : 0);
    bool overcommitted = gc_heap.committed_bytes > commit_limit;
    heap_unlock();

    /* Free memory of the wrong shape is exchanged for what was needed, not added to. */
    if (unlikely(overcommitted))
        heap_trim(commit_limit);
    if (unlikely(stall_start))
        collector_log_duration("Allocation Stall", gc_nanos() - stall_start);
    return served;
}

static uint32_t next_buffer_words(Mutator *m)
{
    if (unlikely(gc_heap.config.stress))
        return stress_buffer_words();
    uint32_t *words = &m->state->buffer_words;
    *words = (uint32_t)gc_min(gc_max(2 * (size_t)*words, FIRST_BUFFER_WORDS), LAST_BUFFER_WORDS);
    return *words;
}

void gc_limit_buffer(Mutator *m, uint64_t size_bytes)
{
    uint32_t all_words = (uint32_t)(m->buffer_end - m->cursor) + m->state->hidden_words;
    uint32_t words = (uint32_t)gc_min(all_words, size_bytes / WORD_BYTES);
    world_replace_buffer(m, (Extent){m->cursor, words}, 0);
    m->state->hidden_words = all_words - words;
}

static Ref allocate_young(Mutator *m, size_t size_bytes)
{
    uint32_t words = (uint32_t)(size_bytes / WORD_BYTES);
    Ref ref = gc_try_allocate(m, words);
    if (ref)
        return ref;
    bool refill = words <= BUFFERED_LIMIT_WORDS || m->buffer_end - m->cursor <= BUFFERED_LIMIT_WORDS;
    Request request = {SPACE_YOUNG, .size_bytes = size_bytes,
                       .buffer_words = refill ? next_buffer_words(m) : 0};
    if (!obtain(m, &request))
        return REF_NULL;
    Extent extent = request.memory.extent;
    if (request.memory.zeroed)
        pages_populate(extent);
    else
        memset(gc_address(extent.start), 0, extent.words * WORD_BYTES);
    if (refill)
        world_replace_buffer(m, extent, words);
    else
        m->state->allocated_words += extent.words;
    return extent.start;
}

static Ref allocate_large(Mutator *m, uint32_t class_id, size_t size_bytes, uint32_t length, bool pinned)
{
    Request request = {SPACE_LARGE, .size_bytes = size_bytes};
    if (!obtain(m, &request))
        return REF_NULL;
    /* The collector does not know of the run yet, so any number of cycles may pass meanwhile. */
    Extent run = request.memory.extent;
    gc_enter_native(m);
    size_t dirty_words = 0;
    VECTOR_EACH (stretch, &request.dirty) {
        memset(gc_address(stretch->start), 0, stretch->words * WORD_BYTES);
        dirty_words += stretch->words;
    }
    free(request.dirty.items);
    if (dirty_words < run.words && size_bytes <= POPULATE_LIMIT_BYTES)
        pages_populate(run);
    world_leave_native(m);
    layout_write_header(run.start, class_id, size_bytes, length);
    large_publish(run, pinned);
    m->state->allocated_words += size_bytes / WORD_BYTES;
    return run.start;
}

Ref gc_allocate(Mutator *m, uint32_t class_id, size_t size_bytes, uint32_t length)
{
    assert(gc_is_running(m) && size_bytes >= sizeof(ObjectHeader) && size_bytes % WORD_BYTES == 0);
    if (unlikely(m->state->hidden_words))
        gc_limit_buffer(m, UINT64_MAX);
    if (size_bytes > SMALL_LIMIT_BYTES)
        return allocate_large(m, class_id, size_bytes, length, false);
    Ref ref = allocate_young(m, size_bytes);
    if (ref)
        layout_write_header(ref, class_id, size_bytes, length);
    return ref;
}

Ref gc_allocate_pinned(Mutator *m, uint32_t class_id, size_t size_bytes, uint32_t length)
{
    assert(gc_is_running(m) && size_bytes >= sizeof(ObjectHeader) && size_bytes % WORD_BYTES == 0);
    if (size_bytes > SMALL_LIMIT_BYTES)
        return allocate_large(m, class_id, size_bytes, length, true);
    Request request = {SPACE_PINNED, class_id, length, size_bytes};
    if (!obtain(m, &request))
        return REF_NULL;
    m->state->allocated_words += size_bytes / WORD_BYTES;
    return request.memory.extent.start;
}
