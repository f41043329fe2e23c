/* The complete form of each instruction: the same body as its handler's, with the rare paths in place. */
#include <assert.h>

#include "vm/code/select.h"
#include "vm/run/packed.h"
#include "vm/run/run.h"
#include "vm/run/threaded_words.h"
#include "vm/run/unwind.h"
#include "vm/tier/exits.h"

#define COMPLETE(name) uint64_t name(Thread *t, UNUSED uint64_t accumulator)

#define BEGIN_COMPLETE()                 \
    const uint8_t *pc = t->pc;           \
    UNUSED Value *fp = t->java_stack.fp; \
    UNUSED uint8_t *heap = gc_heap_base; \
    retry:                               \
    UNUSED

#define GO(target) return (t->pc = (target), t->java_stack.fp = fp, accumulator)
#define JUMP(target) return (t->pc = (target), POLL_LIMIT() ? (void)0 : poll_at_branch(t), accumulator)
#define LEAVE() fatal("thread %p left the engine outside a handler, with %lu", (void *)t, accumulator)

#define RARE(statement) \
    do {                \
        statement;      \
    } while (0)

#define THROW(raise) return ((raise), unwind(t), accumulator)
#define DECLINE() return decline(t)

#define RETRY_AFTER(ok) \
    do {                \
        CHECKED(ok);    \
        goto retry;     \
    } while (0)

/* Runs the instruction as the Op that `choose` returns, unless that throws. */
#define DELEGATE(choose)                            \
    do {                                            \
        Op chosen = (choose);                       \
        CHECKED(!t->exception);                     \
        return complete_op(t, accumulator, chosen); \
    } while (0)

#define LOAD_REF(slot) gc_load(slot)
#define LOAD_VOLATILE_REF LOAD_REF
#define STORE_REF(slot, value) gc_store(&t->mutator, slot, value)

#define ACCUMULATE_f32(value) (accumulator = f32_to_bits(value))
#define ACCUMULATE_f64(value) (accumulator = f64_to_bits(value))
#define STORE_ACCUMULATOR_f32 STORE_ACCUMULATOR_any
#define STORE_ACCUMULATOR_f64 STORE_ACCUMULATOR_any
#define LOOK_INTO ref_from_bits
#define HOLD_OBJECT ref_from_bits
#define FORGET_SCRATCH_STATE()

static uint64_t leave_optimized_code(Thread *t)
{
    tier_exit(t);
    if (t->exception)
        unwind(t);
    return select_accumulator(t);
}

static uint64_t decline(Thread *t)
{
    const Code *code = code_at(t->pc);
    if (code->optimized)
        return leave_optimized_code(t);
    t->pc = code->instructions + code->fallback_offset;
    return 0;
}

static Ref new_multi_array(Thread *t, Class *class, const Value *arguments, uint32_t count)
{
    int32_t lengths[MAX_ARGUMENTS];
    lengths[0] = 0; /* For the form without arguments, which is never emitted. */
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = arguments[i].i;
    return array_new_multi(t, class, lengths, count);
}

#include "vm/code/complete.inc"

uint64_t complete_op(Thread *t, uint64_t accumulator, Op op)
{
    switch (op) {
#define X(name)     \
    case OP_##name: \
        return complete_##name(t, accumulator);
#include "vm/code/complete_list.inc"
#undef X
    default:
        fatal("no instruction %d", op);
    }
}
