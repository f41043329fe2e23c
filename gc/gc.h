/* What the VM may ask of the heap. Unless a function says otherwise, its caller is a running mutator. */
#pragma once

#include "gc/compiler.h"
#include "gc/mutator.h"
#include "gc/ref.h"

/* The largest heap that each width of reference serves. */
#define GC_MAX_NARROW_HEAP_BYTES ((size_t)12 << 30)
#define GC_MAX_WIDE_HEAP_BYTES ((size_t)1 << 40)
#define GC_MAX_HEAP_BYTES (GC_WIDE_REFS ? GC_MAX_WIDE_HEAP_BYTES : GC_MAX_NARROW_HEAP_BYTES)

typedef struct {
    size_t min_bytes; /* 0 for no floor. */
    size_t max_bytes;
    size_t range_bytes; /* For tests: the addresses to reserve, in place of four times the maximum. */
    const uint8_t *layout_base;
    unsigned processors;
    bool log;    /* A line for each cycle and stop, through gc_host_log. */
    bool verify; /* Check the heap after each phase and poison what is freed. */
    bool stress; /* Collect very often and move everything. */
} GcConfig;

/* Byte offsets in java.lang.ref.Reference and SoftReference. `next` and `discovered` are in the runs. */
typedef struct {
    uint32_t referent, next, discovered, timestamp;
} GcReferenceFields;

typedef struct {
    size_t used_bytes, committed_bytes, max_bytes;
    size_t highest_used_bytes; /* Since gc_reset_highest_use. It counts whole allocation buffers. */
    uint64_t cycles, cycle_nanos, allocated_bytes;
    uint64_t pauses, pause_nanos; /* Of the finished cycles. */
} GcStats;

/* Why a cycle ran. If it had several causes, the last in this list counts. */
typedef enum {
    GC_CAUSE_PACER,
    GC_CAUSE_IDLE,
    GC_CAUSE_HOST,    /* The VM wants its own records freed. */
    GC_CAUSE_NO_ROOM, /* An allocation waits for it. */
    GC_CAUSE_TOOL,
    GC_CAUSE_PROGRAM,
} GcCause;

/* A finished cycle. The times are those of the monotonic clock. */
typedef struct {
    uint64_t number; /* From 1; the latest is GcStats.cycles. */
    uint64_t start_nanos, end_nanos;
    size_t used_before_bytes, committed_before_bytes, used_after_bytes, committed_after_bytes;
    bool major;
    GcCause cause;
    uint64_t first_pause, pauses; /* The number of its first GcPause, and how many it had. */
} GcCycle;

/* Once, before any mutator attaches. Returns null, or the reason for failing. */
MUST_USE const char *gc_init(const GcConfig *config);
/* Before the first reference object is allocated. */
void gc_set_reference_fields(GcReferenceFields fields);
/* From any thread. */
GcStats gc_stats(void);
void gc_reset_highest_use(void);
/* Waits in native state until that cycle has finished. Only the last few are remembered: for one before
 * those, it returns the oldest of them. May collect. */
GcCycle gc_await_cycle(Mutator *m, uint64_t number);

/* Takes `words` zeroed words from the buffer, or returns null. The caller writes the header before it polls.
 * `words` is at most 2^28. */
static ALWAYS_INLINE Ref gc_try_allocate(Mutator *m, uint32_t words)
{
    Ref ref = m->cursor;
    if (unlikely(words > m->buffer_end - ref))
        return REF_NULL;
    m->cursor = ref + words;
    return ref;
}

/* Returns a zeroed object with its class id set, and `length` too if the layout is an array's. Returns null
 * only if a full collection left no room. `size_bytes` is a multiple of 8. May collect. */
MUST_USE Ref gc_allocate(Mutator *m, uint32_t class_id, size_t size_bytes, uint32_t length);
/* The same for an object whose Ref and address never change. For GC_EXTENDED, `length` is `extra_refs`, and
 * only a major can find the object dead. */
MUST_USE Ref gc_allocate_pinned(Mutator *m, uint32_t class_id, size_t size_bytes, uint32_t length);

/* Keeps an object at its address until gc_unpin. Pins nest. The caller keeps the object alive. May collect,
 * so it returns the current reference. */
Ref gc_pin(Mutator *m, Ref ref);
void gc_unpin(Mutator *m, Ref ref);

/* Global roots. Read a strong one with gc_load. A weak one, read with gc_load_weak, is cleared when a
 * phantom reference would be. None of these collects. */
RefSlot *gc_root_new(Mutator *m, Ref ref);
void gc_root_set(Mutator *m, RefSlot *root, Ref ref);
void gc_root_free(Mutator *m, RefSlot *root);
RefSlot *gc_weak_root_new(Mutator *m, Ref ref);
/* From any thread, so `m` may be null. */
void gc_weak_root_free(Mutator *m, RefSlot *root);

/* Returns after a full collection that began after the call. */
void gc_collect_for(Mutator *m, GcCause cause);
/* The same, for GC_CAUSE_HOST. */
void gc_collect(Mutator *m);
/* Like gc_collect, and it clears every soft reference. */
void gc_collect_thoroughly(Mutator *m);

/* The reference objects that were cleared or are to be finalized, chained through `discovered`. */
bool gc_has_pending_references(void);
/* Waits in native state until there are some. May collect. */
void gc_await_pending_references(Mutator *m);
Ref gc_take_pending_references(Mutator *m);
