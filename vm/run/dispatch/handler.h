/* What a handler is, in every engine. An engine includes this through labels.h or functions.h, and adds only
 * DISPATCH() and its entry. docs/dispatch.md shows how.
 *
 * A handler is the common path of one or more instructions, and calls nothing that can throw or collect. At
 * anything rare it gives the instruction, which has changed nothing yet, to its complete form.
 *
 * An instruction that has a result stores it and also leaves it in an accumulator, which is only a cache: the
 * complete forms read slots. */
#pragma once

#include "vm/code/handler_list.h"
#include "vm/run/run.h"
#include "vm/run/threaded_words.h"

/* Hides where a value came from, so that the compiler keeps no older copy of it in another register. */
#define SETTLE(variable) __asm__ volatile("" : "+r"(variable))

/* The acquire pairs with the release that publishes a patched instruction. */
#define NEXT_CELL()                                                          \
    ({                                                                       \
        SETTLE(pc);                                                          \
        (uintptr_t) __atomic_load_n((const uint32_t *)pc, __ATOMIC_ACQUIRE); \
    })

#define GO(target)     \
    do {               \
        pc = (target); \
        DISPATCH();    \
    } while (0)

#define JUMP(target)                 \
    do {                             \
        pc = (target);               \
        if (unlikely(!POLL_LIMIT())) \
            GO_POLL();               \
        DISPATCH();                  \
    } while (0)

#define ADVANCE(size) \
    do {              \
        pc += (size); \
        SETTLE(pc);   \
    } while (0)

/* The generator defines SLOW_PATH around each part, as GO_SLOW of its name. */
#define RARE(statement) SLOW_PATH
#define THROW(raise) SLOW_PATH
#define RETRY_AFTER(ok) SLOW_PATH
#define DECLINE() SLOW_PATH

#define LOAD_REF(slot)                              \
    ({                                              \
        Ref loaded = gc_load_unhealed(slot);        \
        if (unlikely(gc_is_stale_in(heap, loaded))) \
            SLOW_PATH;                              \
        loaded;                                     \
    })

#define STORE_REF(slot, value)                                \
    do {                                                      \
        RefSlot *stored = (slot);                             \
        if (unlikely(gc_store_must_log(&t->mutator, stored))) \
            SLOW_PATH;                                        \
        gc_store_unlogged_in(heap, stored, value);            \
    } while (0)

#define SET_RESULT_f32(at, value) (SLOT(at).bits = f32_to_bits(float_accumulator = (value)))
#define SET_RESULT_f64(at, value) (SLOT(at).d = double_accumulator = (value))

/* They are in registers that a call destroys, and must not look live across one. */
#define FORGET_FLOATING_ACCUMULATORS() (float_accumulator = 0, double_accumulator = 0)

#define SAVE_STATE() (t->pc = pc, t->java_stack.fp = fp)

#define RUN_OUTSIDE(call)                                \
    do {                                                 \
        SAVE_STATE();                                    \
        accumulator = (call);                            \
        float_accumulator = f32_from_bits(accumulator);  \
        double_accumulator = f64_from_bits(accumulator); \
        fp = t->java_stack.fp;                           \
        GO(t->pc);                                       \
    } while (0)

#define RUN_COMPLETE(form) RUN_OUTSIDE(form(t, accumulator))
#define RUN_SLOW(op) RUN_OUTSIDE(complete_op(t, accumulator, op))
#define RUN_POLL() RUN_OUTSIDE((poll_at_branch(t), 0))
