#include "gc/collect/mark.h"

#include "gc/collect/pacer.h"
#include "gc/collect/references.h"
#include "gc/memory/card.h"
#include "gc/memory/layout.h"

#define SLICE_SLOTS 512U
/* Tasks wait this long between the prefetch of their object and its scan. See MarkScattered in bench/gc. */
#define PREFETCH_DEPTH 16U
/* The clock is read after this many objects, or their worth in slices and cards. */
#define CLOCK_INTERVAL 256

/* Objects in the second bitmap, in the order found. Only the collector's thread uses it. */
static RefList finalizable;

static ALWAYS_INLINE void push(Marker *marker, Task task)
{
    if (unlikely(marker->count == MARKER_STACK_TASKS))
        work_spill(marker);
    marker->stack[marker->count++] = task;
}

/* Heals `slot` and keeps the invariant of gc/memory/card.h for it. Returns its value if this cycle traces
 * that. */
static ALWAYS_INLINE Ref examine(RefSlot *slot)
{
    Ref ref = gc_load(slot);
    if (!ref)
        return REF_NULL;
    uint8_t age = *age_of(ref);
    Ref index = slot_index(slot);
    if (!(age & gc_heap.traced_ages)) {
        if (age != AGE_OLD)
            card_dirty(index);
        return REF_NULL;
    }
    /* Within a region, either both ends stay or both move, and copying dirties the destination. */
    if (region_number(ref) != region_number(index)) {
        if (age == AGE_OLD)
            card_note_crossing(index);
        else
            card_dirty(index);
    }
    return ref;
}

static ALWAYS_INLINE void shade(Marker *marker, Ref ref)
{
    if (bit_claim(gc_heap.marks, ref))
        push(marker, (Task){ref, TASK_OBJECT, 0});
}

static ALWAYS_INLINE void trace_slots(Marker *marker, RefSlot *first, size_t count)
{
    for (RefSlot *slot = first; slot < first + count; slot++) {
        Ref ref = examine(slot);
        if (ref)
            shade(marker, ref);
    }
}

static ALWAYS_INLINE void count_live(Marker *marker, Ref ref, uint32_t words)
{
    if (likely(words <= GRANULE_WORDS))
        marker->live_words[region_number(ref)] += words;
}

static NOINLINE void scan_referent(Marker *marker, Ref reference)
{
    void *object = gc_address(reference);
    Ref referent = examine(layout_slot(object, gc_heap.reference.referent));
    if (!referent || bit_is_set(gc_heap.marks, referent))
        return;
    if (references_holds_strongly(object))
        shade(marker, referent);
    else
        VECTOR_PUSH(&marker->discovered, reference);
}

/* The scan functions return their cost, in objects. */
static NOINLINE int scan_slice(Marker *marker, Ref ref, uint32_t number)
{
    void *object = gc_address(ref);
    GcRefRun tail = layout_tail(layout_of(object), object);
    size_t done = (size_t)number * SLICE_SLOTS, count = gc_min(tail.count - done, SLICE_SLOTS);
    /* The slices form a binary tree, so that threads can share a long array. */
    for (uint32_t child = 2 * number + 1; child <= 2 * number + 2; child++) {
        if ((size_t)child * SLICE_SLOTS < tail.count)
            push(marker, (Task){ref, TASK_SLICE, child});
    }
    trace_slots(marker, layout_slot(object, tail.offset_bytes) + done, count);
    return 1 + (int)count / 4;
}

/* Returns a bit for each object of its own block that `ref` points to, and leaves those to the caller. They
 * have its age and its name, so such a slot needs neither healing nor a card. */
static ALWAYS_INLINE uint64_t scan_fields(Marker *marker, Ref ref, const GcLayout *layout)
{
    uint64_t neighbours = 0;
    void *object = gc_address(ref);
    count_live(marker, ref, layout_words(layout, object));
    if (unlikely(layout->owner) && heap_is_traced(layout->owner))
        shade(marker, layout->owner);
    for (unsigned i = 0; i < layout->run_count; i++) {
        RefSlot *slot = layout_slot(object, layout->runs[i].offset_bytes);
        for (RefSlot *end = slot + layout->runs[i].count; slot < end; slot++) {
            Ref target = gc_load_unhealed(slot);
            if ((target ^ ref) < BLOCK_WORDS)
                neighbours |= bit_mask(target);
            else if (target)
                trace_slots(marker, slot, 1);
        }
    }
    return neighbours;
}

/* Objects that were made together point to each other, and share a word of marks. Setting a mark costs more
 * than a scan, so these are scanned first and then marked all at once. If another thread marks one meanwhile,
 * it is scanned twice, which only overstates what is live. */
static ALWAYS_INLINE int scan_neighbours(Marker *marker, Ref block, uint64_t reached)
{
    uint64_t seen = bits_of_block(gc_heap.marks, block), scanned = 0;
    for (uint64_t left; (left = reached & ~seen);) {
        Ref ref = block + (Ref)__builtin_ctzll(left);
        const GcLayout *layout = layout_of(gc_address(ref));
        seen |= bit_mask(ref);
        if (unlikely(layout->kind > GC_PRIMITIVE_ARRAY)) {
            shade(marker, ref);
            continue;
        }
        scanned |= bit_mask(ref);
        reached |= scan_fields(marker, ref, layout);
    }
    if (scanned)
        atomic_fetch_or_explicit(bit_word(gc_heap.marks, block), scanned, memory_order_release);
    return __builtin_popcountll(scanned);
}

static ALWAYS_INLINE int scan_object(Marker *marker, Ref ref)
{
    const GcLayout *layout = layout_of(gc_address(ref));
    uint64_t neighbours = scan_fields(marker, ref, layout);
    int cost = 1 + (neighbours ? scan_neighbours(marker, ref - ref % BLOCK_WORDS, neighbours) : 0);
    if (layout->kind <= GC_PRIMITIVE_ARRAY)
        return cost;
    if (!layout_has_referent(layout))
        return cost + scan_slice(marker, ref, 0);
    scan_referent(marker, ref);
    return cost;
}

/* Cards. A referent found through one is kept: the reference object is old, so it is not this cycle's. */

typedef struct {
    Marker *marker;
    RefSlot *first, *end;
} CardScan;

static ALWAYS_INLINE void trace_run_within_cards(RefSlot *first, size_t count, void *context)
{
    const CardScan *scan = context;
    RefSlot *end = first + count < scan->end ? first + count : scan->end;
    first = first > scan->first ? first : scan->first;
    if (first < end)
        trace_slots(scan->marker, first, (size_t)(end - first));
}

/* The last marked object that starts before `block` and might reach into it, or null. */
static Ref object_before(Ref block)
{
    uint32_t reach = (uint32_t)gc_min(block % REGION_WORDS, GRANULE_WORDS);
    for (uint32_t back = BLOCK_WORDS; back <= reach; back += BLOCK_WORDS) {
        uint64_t bits = bits_of_block(gc_heap.marks, block - back);
        if (bits)
            return block - back + 63 - (uint32_t)__builtin_clzll(bits);
    }
    return REF_NULL;
}

/* `cards` is a stretch of blocks whose cards have just been cleaned. */
static void scan_stretch(Marker *marker, Extent cards, Ref large_object)
{
    RefSlot *first = gc_address(cards.start);
    CardScan scan = {marker, first, first + cards.words * WORD_BYTES / sizeof(RefSlot)};
    Ref entering = large_object ? large_object : object_before(cards.start);
    if (entering)
        layout_visit_runs(gc_address(entering), trace_run_within_cards, &scan);
    if (large_object)
        return;
    for (uint32_t word = 0; word < cards.words; word += BLOCK_WORDS) {
        Ref block = cards.start + word;
        for (uint64_t bits = bits_of_block(gc_heap.marks, block); bits; bits &= bits - 1)
            layout_visit_runs(gc_address(block + (uint32_t)__builtin_ctzll(bits)), trace_run_within_cards,
                              &scan);
    }
}

/* Starts to fetch the headers that a scan of `block` reads, so that their cache misses overlap. */
static void prefetch_headers(Ref block)
{
    Ref entering = object_before(block);
    if (entering)
        __builtin_prefetch(gc_address(entering));
    heap_prefetch_words(block, bits_of_block(gc_heap.marks, block));
}

/* The states that count in this cycle. Written before its first card task is queued. */
static uint8_t scanned_card_states;

static NOINLINE int scan_cards(Marker *marker, Task task)
{
    bool large = task.kind == TASK_LARGE_CARDS;
    uint32_t from = task.number * GRANULE_WORDS;
    size_t words = large ? gc_min(GRANULE_WORDS, gc_excess(layout_words_at(task.ref), from)) : GRANULE_WORDS;
    Extent stretches[GRANULE_WORDS / BLOCK_WORDS];
    size_t count = 0;
    int cost = 1;
    for (uint32_t word = 0; word < words; word += BLOCK_WORDS) {
        Ref block = task.ref + from + word;
        if (!(card_read(block) & scanned_card_states))
            continue;
        card_clean(block);
        if (!large)
            prefetch_headers(block);
        if (!count || stretches[count - 1].start + stretches[count - 1].words != block)
            stretches[count++] = (Extent){block, 0};
        stretches[count - 1].words += BLOCK_WORDS;
        cost += 16;
    }
    for (size_t i = 0; i < count; i++)
        scan_stretch(marker, stretches[i], large ? task.ref : REF_NULL);
    return cost;
}

void mark_log_cards(Packet **log, Extent extent, TaskKind kind, uint8_t states)
{
    scanned_card_states = states;
    for (uint32_t word = 0; word < extent.words; word += GRANULE_WORDS) {
        if (card_any((Extent){extent.start + word, (uint32_t)gc_min(GRANULE_WORDS, extent.words - word)},
                     states))
            work_log(log, (Task){extent.start, kind, word / GRANULE_WORDS});
    }
}

/* The loop */

static ALWAYS_INLINE int perform(Marker *marker, Task task)
{
    if (likely(task.kind == TASK_OBJECT))
        return scan_object(marker, task.ref);
    return task.kind == TASK_SLICE ? scan_slice(marker, task.ref, task.number) : scan_cards(marker, task);
}

/* All of it and its marks, since nothing tells yet where an object's neighbours are. */
static ALWAYS_INLINE void prefetch_block(Ref block)
{
#pragma GCC unroll 8
    for (uint32_t word = 0; word < BLOCK_WORDS; word += CACHE_LINE_WORDS)
        __builtin_prefetch((uint64_t *)gc_address(block) + word);
    __builtin_prefetch(bit_word(gc_heap.marks, block), 1);
}

/* Works until the deadline or until no task is to be had, and gives the marker back. */
static void run(Marker *marker, uint64_t deadline_nanos)
{
    Task waiting[PREFETCH_DEPTH];
    unsigned head = 0, tail = 0;
    for (int budget = CLOCK_INTERVAL;;) {
        while (tail - head < PREFETCH_DEPTH && marker->count) {
            Task task = marker->stack[--marker->count];
            prefetch_block(task.ref - task.ref % BLOCK_WORDS);
            waiting[tail++ % PREFETCH_DEPTH] = task;
        }
        if (unlikely(head == tail)) {
            if (work_refill(marker))
                continue;
            break;
        }
        budget -= perform(marker, waiting[head++ % PREFETCH_DEPTH]);
        if (unlikely(budget <= 0)) {
            if (gc_nanos() >= deadline_nanos)
                break;
            budget = CLOCK_INTERVAL;
        }
    }
    while (head != tail)
        push(marker, waiting[head++ % PREFETCH_DEPTH]);
    work_return_marker(marker);
}

void mark_drain(void)
{
    for (Marker *marker; (marker = work_await_marker());) {
        run(marker, gc_nanos() + PACER_SLICE_NANOS);
        pacer_rest();
    }
}

bool mark_assist(uint64_t deadline_nanos)
{
    Marker *marker = work_try_marker();
    if (marker)
        run(marker, deadline_nanos);
    return marker != NULL;
}

/* Finalizable objects. Whatever they reach survives, even through a reference object. */

static void shade_finalizable(Ref ref)
{
    if (ref && !heap_is_strongly_live(ref) && bit_claim(gc_heap.final_marks, ref))
        VECTOR_PUSH(&finalizable, ref);
}

static void trace_finalizable_run(RefSlot *first, size_t count, void *context)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        shade_finalizable(examine(&first[i]));
}

void mark_finalizable(Ref ref)
{
    Marker *marker = work_borrow_marker();
    size_t scanned = finalizable.count;
    shade_finalizable(ref);
    for (; scanned < finalizable.count; scanned++) {
        Ref next = finalizable.items[scanned];
        void *object = gc_address(next);
        count_live(marker, next, layout_words_at(next));
        shade_finalizable(layout_of(object)->owner);
        layout_visit_runs(object, trace_finalizable_run, NULL);
    }
    work_return_marker(marker);
}

void mark_merge_finalizable(void)
{
    while (finalizable.count) {
        Ref ref = VECTOR_POP(&finalizable);
        bit_claim(gc_heap.marks, ref);
        bits_clear_block(gc_heap.final_marks, ref);
    }
}
