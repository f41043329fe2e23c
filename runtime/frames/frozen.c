/* A frame is its values, two words each, and then its pc in the int[]; and its references, and then what
 * keeps its code alive, in the Object[]. The locks lie above the top frame's references. Beyond those the
 * Object[] is null. */
#include "runtime/frames/frozen.h"

#include <string.h>

#include "runtime/frames/freeze_plan.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/stacks/lock_stack.h"

#define WORDS_PER_VALUE (sizeof(Value) / sizeof(uint32_t))
/* An array that is longer than this is replaced when most of it is unused. */
#define MAX_IDLE_LENGTH 256
/* Frames are thawed from the top down, into this much of the stack, or the size of the first if that is more.
 */
#define THAW_SLOTS 512

#define CHUNK_COUNT(chunk, name) OBJECT_FIELD(uint32_t, chunk, KNOWN_OFFSET(STACK_CHUNK_CLASS, name))
/* The class library takes a chunk for empty when `sp` is 0. */
#define WORD_COUNT(chunk) CHUNK_COUNT(chunk, "sp")
/* Of the largest frame that it has held since it was empty. */
#define LARGEST_SLOTS(chunk) CHUNK_COUNT(chunk, "size")
#define REF_COUNT(chunk) CHUNK_COUNT(chunk, "vmRefCount")
#define LOCK_COUNT(chunk) CHUNK_COUNT(chunk, "vmLockCount")

static inline uint32_t words_offset(void)
{
    return KNOWN_OFFSET(STACK_CHUNK_CLASS, "vmWords");
}

static inline uint32_t refs_offset(void)
{
    return KNOWN_OFFSET(STACK_CHUNK_CLASS, "vmRefs");
}

static inline uint32_t tail_offset(void)
{
    return KNOWN_OFFSET(CONTINUATION_CLASS, "tail");
}

static inline uint32_t *words_of(Ref chunk)
{
    return array_data(object_get_ref(chunk, words_offset()));
}

static inline RefSlot *refs_of(Ref chunk)
{
    return array_data(object_get_ref(chunk, refs_offset()));
}

static inline uint32_t plan_words(const FreezePlan *plan)
{
    return plan->value_count * WORDS_PER_VALUE + 1;
}

static inline uint32_t plan_refs(const FreezePlan *plan)
{
    return plan->ref_count + plan->pinned_count;
}

Ref frozen_chunk(Ref continuation)
{
    return object_get_ref(continuation, tail_offset());
}

static inline uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

uint32_t frozen_thaw_slots(Ref chunk)
{
    return larger(LARGEST_SLOTS(chunk), THAW_SLOTS);
}

FrozenCursor frozen_top(Ref chunk)
{
    return chunk ? (FrozenCursor){WORD_COUNT(chunk), REF_COUNT(chunk)} : (FrozenCursor){0};
}

/* Steps from a method's frame to its caller's. */
static inline void step_down(const uint8_t **pc, Value **fp)
{
    const uint8_t *return_pc = frame_return_pc(*fp);
    *pc = return_pc - 1;
    *fp -= return_frame_slots(return_pc);
}

/* Adds what the frames above the nearest entry frame need, and returns that frame. */
static const Value *measure(const uint8_t *pc, Value *fp, FrozenCursor *top)
{
    for (const FreezePlan *plan; (plan = freeze_plan_at(pc))->method; step_down(&pc, &fp)) {
        top->words += plan_words(plan);
        top->refs += plan_refs(plan);
    }
    return fp;
}

bool frozen_is_pinned(const Thread *t)
{
    const uint8_t *pc = t->pc;
    Value *fp = t->java_stack.fp;
    while (code_at(pc)->method)
        step_down(&pc, &fp);
    return fp != t->mount->entry;
}

static inline bool array_suits(Ref array, uint32_t needed)
{
    uint32_t length = array ? (uint32_t)array_length(array) : 0;
    return array && needed <= length && (length <= MAX_IDLE_LENGTH || length / 4 <= needed);
}

static inline bool chunk_suits(Ref chunk, FrozenCursor needed)
{
    return chunk && array_suits(object_get_ref(chunk, words_offset()), needed.words) &&
           array_suits(object_get_ref(chunk, refs_offset()), needed.refs);
}

/* Most continuations always yield from the same place, so the first array is exact. */
static bool fit_array(Thread *t, Handle chunk, uint32_t offset, Class *class, uint32_t used, uint32_t needed)
{
    Handle old = handle_new(t, object_get_ref(*chunk, offset));
    if (array_suits(*old, needed))
        return true;
    Handle array =
        handle_new(t, class ? array_new(t, class, (int32_t)(needed + (*old ? needed / 2 : 0))) : 0);
    if (!*array || (used && !array_copy(t, *old, 0, *array, 0, (int32_t)used)))
        return false;
    object_set_ref(t, *chunk, offset, *array);
    return true;
}

static NOINLINE bool fit_chunk(Thread *t, Handle continuation, FrozenCursor needed)
{
    HANDLE_SCOPE(t);
    Handle chunk = handle_new(t, frozen_chunk(*continuation));
    FrozenCursor used = frozen_top(*chunk);
    if (!*chunk)
        *chunk = object_new(t, KNOWN_LOADED_CLASS(STACK_CHUNK_CLASS));
    if (!*chunk || !fit_array(t, chunk, words_offset(), KNOWN_CLASS(t, "[I"), used.words, needed.words) ||
        !fit_array(t, chunk, refs_offset(), KNOWN_CLASS(t, "[Ljava/lang/Object;"), used.refs, needed.refs))
        return false;
    object_set_ref(t, *continuation, tail_offset(), *chunk);
    return true;
}

/* The slot is null, so there is nothing to log. */
static inline void push_ref(RefSlot *slot, Ref ref)
{
    gc_store_unlogged_in(gc_heap_base, slot, ref);
}

static inline Ref pop_ref(Thread *t, RefSlot *slot)
{
    Ref ref = gc_load(slot);
    gc_store(&t->mutator, slot, REF_NULL);
    return ref;
}

/* `words` and `refs` are at the frame's start. */
static inline void write_frame(const FreezePlan *plan, const Value *fp, uint32_t *words, RefSlot *refs)
{
    const uint16_t *slot = plan->slots;
    for (uint32_t i = plan->value_count; i > 0; i--, words += WORDS_PER_VALUE)
        memcpy(words, &fp[*slot++], sizeof(Value));
    *words = plan->pc;
    for (uint32_t i = plan->ref_count; i > 0; i--)
        push_ref(refs++, fp[*slot++].ref);
    for (uint32_t i = 0; i < plan->pinned_count; i++)
        push_ref(refs++, plan->pinned[i]);
}

static inline void read_frame(Thread *t, const FreezePlan *plan, Value *fp, const uint32_t *words,
                              RefSlot *refs)
{
    const uint16_t *slot = plan->slots;
    for (uint32_t i = plan->value_count; i > 0; i--, words += WORDS_PER_VALUE)
        memcpy(&fp[*slot++], words, sizeof(Value));
    for (uint32_t i = plan->ref_count; i > 0; i--)
        fp[*slot++].bits = pop_ref(t, refs++);
    for (uint32_t i = plan->pinned_count; i > 0; i--)
        gc_store(&t->mutator, refs++, REF_NULL);
}

bool frozen_freeze(Thread *t, const uint8_t *pc, Value *fp)
{
    const Mount *mount = t->mount;
    Ref chunk = frozen_chunk(*mount->continuation);
    FrozenCursor top = frozen_top(chunk);
    if (measure(pc, fp, &top) != mount->entry)
        return false;
    Ref *locks = t->locks.base + mount->outer_locks;
    uint32_t lock_count = t->locks.top > locks ? (uint32_t)(t->locks.top - locks) : 0;
    FrozenCursor needed = {top.words, top.refs + lock_count};
    if (unlikely(!chunk_suits(chunk, needed))) {
        if (!fit_chunk(t, mount->continuation, needed))
            return false;
        chunk = frozen_chunk(*mount->continuation);
    }

    uint32_t *words = words_of(chunk) + top.words;
    RefSlot *refs = refs_of(chunk) + top.refs;
    t->locks.top -= lock_count;
    for (uint32_t i = 0; i < lock_count; i++)
        push_ref(refs + i, t->locks.top[i]);
    uint32_t largest_slots = WORD_COUNT(chunk) ? LARGEST_SLOTS(chunk) : 0;
    for (const FreezePlan *plan; (plan = freeze_plan_at(pc))->method; step_down(&pc, &fp)) {
        write_frame(plan, fp, words -= plan_words(plan), refs -= plan_refs(plan));
        largest_slots = larger(largest_slots, plan->frame_slots);
    }
    WORD_COUNT(chunk) = top.words;
    REF_COUNT(chunk) = top.refs;
    LOCK_COUNT(chunk) = lock_count;
    LARGEST_SLOTS(chunk) = largest_slots;
    t->pc = pc;
    t->java_stack.fp = fp;
    return true;
}

Thawed frozen_thaw(Thread *t, Ref chunk, Value *floor, uint32_t count)
{
    const uint32_t *first_word = words_of(chunk), *words = first_word + WORD_COUNT(chunk);
    RefSlot *first_ref = refs_of(chunk), *refs = first_ref + REF_COUNT(chunk);
    const uint8_t *pc = method_area_at(words[-1]);
    const FreezePlan *plan = freeze_plan_at(pc);
    Value *fp = floor + larger(plan->frame_slots, THAW_SLOTS);
    Thawed thawed = {pc, fp - plan->frame_slots};
    do {
        fp[-1].bits = (uintptr_t)(pc + 1);
        fp -= plan->frame_slots;
        read_frame(t, plan, fp, words -= plan_words(plan), refs -= plan_refs(plan));
        thawed.bottom_method = plan->method;
        if (--count == 0 || words == first_word)
            break;
        pc = method_area_at(words[-1]);
        plan = freeze_plan_at(pc);
    } while (plan->frame_slots <= fp - floor);
    thawed.bottom_fp = fp;
    WORD_COUNT(chunk) = (uint32_t)(words - first_word);
    REF_COUNT(chunk) = (uint32_t)(refs - first_ref);
    return thawed;
}

void frozen_thaw_locks(Thread *t, Ref chunk)
{
    uint32_t count = LOCK_COUNT(chunk);
    LOCK_COUNT(chunk) = 0;
    for (uint32_t i = 0; i < count; i++)
        lock_stack_push(t, pop_ref(t, refs_of(chunk) + REF_COUNT(chunk) + i));
}

const uint8_t *frozen_next(Ref chunk, FrozenCursor *cursor)
{
    const uint8_t *pc = method_area_at(words_of(chunk)[cursor->words - 1]);
    const FreezePlan *plan = freeze_plan_at(pc);
    cursor->words -= plan_words(plan);
    cursor->refs -= plan_refs(plan);
    return pc;
}

/* Where the arrays keep it, or null. */
static void *find_slot(Ref chunk, FrozenCursor cursor, const uint8_t *pc, uint32_t slot, bool is_ref)
{
    const FreezePlan *plan = freeze_plan_at(pc);
    const uint16_t *slots = plan->slots + (is_ref ? plan->value_count : 0);
    for (uint32_t i = 0; i < (is_ref ? plan->ref_count : plan->value_count); i++)
        if (slots[i] == slot)
            return is_ref ? (void *)(refs_of(chunk) + cursor.refs + i)
                          : (void *)(words_of(chunk) + cursor.words + i * WORDS_PER_VALUE);
    return NULL;
}

Value frozen_slot(Ref chunk, FrozenCursor cursor, const uint8_t *pc, uint32_t slot, bool is_ref)
{
    void *kept = find_slot(chunk, cursor, pc, slot, is_ref);
    Value value = {0};
    if (kept && is_ref)
        value.ref = gc_load(kept);
    else if (kept)
        memcpy(&value, kept, sizeof value);
    return value;
}

void frozen_set_slot(Thread *t, Ref chunk, FrozenCursor cursor, const uint8_t *pc, uint32_t slot, bool is_ref,
                     Value value)
{
    void *kept = find_slot(chunk, cursor, pc, slot, is_ref);
    if (kept && is_ref)
        gc_store(&t->mutator, kept, value.ref);
    else if (kept)
        memcpy(kept, &value, sizeof value);
}

uint32_t frozen_lock_count(Ref chunk)
{
    return chunk ? LOCK_COUNT(chunk) : 0;
}

Ref frozen_lock(Ref chunk, uint32_t index)
{
    return gc_load(refs_of(chunk) + REF_COUNT(chunk) + index);
}
