/* What a handler is, in every engine. An engine includes this through labels.h or functions.h, and adds only
 * DISPATCH() and its entry. docs/dispatch.md shows how.
 *
 * A handler is the common path of one or more instructions, and calls nothing that can throw or collect. At
 * anything rare it gives the instruction, which has changed nothing yet, to its complete form.
 *
 * A result is left in an accumulator, and stored unless the form is lean. The complete forms read slots, so a
 * handler stores an input that it took from an accumulator before it hands over. */
#pragma once

#include "vm/code/copies.h"
#include "vm/code/handler_list.h"
#include "vm/run/run.h"
#include "vm/run/threaded_words.h"

/* For an engine to whose assembly text meson.build adds copies. */
#define OFFER_COPIES(engine)                                                          \
    do {                                                                              \
        extern const int32_t copies_##engine[] __attribute__((visibility("hidden"))); \
        engine_copies = copies_##engine;                                              \
    } while (0)

/* Hides where a value came from, so that the compiler keeps no older copy of it in another register. */
#define SETTLE(variable) __asm__ volatile("" : "+r"(variable))

/* Keeps the common path from making copies of the file's registers for a rare one. */
#define READ_STATE_AGAIN() __asm__ volatile("" : : : "memory")

/* Pairs with the cpu_publish_to_all that follows a change to operands: see cell_publish. */
#define NEXT_CELL()                               \
    ({                                            \
        SETTLE(pc);                               \
        (uintptr_t) CPU_LOAD_LIGHT(uint32_t, pc); \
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

/* The generator defines SLOW_PATH around each part, as a jump to what ends in GO_SLOW of its name. */
#define RARE(statement) SLOW_PATH
#define THROW(raise) SLOW_PATH
#define RETRY_AFTER(ok) SLOW_PATH
#define DECLINE() SLOW_PATH

#define LOAD_REF(slot) LOAD_REF_BY(gc_load_plain_unhealed, slot)
#define LOAD_VOLATILE_REF(slot) LOAD_REF_BY(gc_load_unhealed, slot)
#define LOAD_REF_BY(load, slot)                     \
    ({                                              \
        Ref loaded = load(slot);                    \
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

#define ACCUMULATE_f32(value) (float_accumulator = (value))
#define ACCUMULATE_f64(value) (double_accumulator = (value))
#define STORE_ACCUMULATOR_f32(at) (SLOT(at).bits = f32_to_bits(float_accumulator))
#define STORE_ACCUMULATOR_f64(at) (SLOT(at).d = double_accumulator)

/* A reference without its name bit serves for all but identity. The compiler is told what it can leave out.
 */
#define LOOK_INTO(bits)                          \
    ({                                           \
        uint64_t index_ = (bits)&REF_INDEX_MASK; \
        __asm__ volatile("" : : "r"(index_));    \
        (Ref) index_;                            \
    })
#define HOLD_OBJECT(bits) ((Ref)(held_object = (bits)&REF_INDEX_MASK))
#define HELD_OBJECT()                         \
    ({                                        \
        uint64_t index = held_object;         \
        if (!index || index > REF_INDEX_MASK) \
            __builtin_unreachable();          \
        (Ref) index;                          \
    })

#define FORGET_ACCUMULATOR() __asm__ volatile("" : "=r"(accumulator))
/* These are in registers that a call destroys, and must not look live across one. */
#define FORGET_SCRATCH_STATE() (float_accumulator = 0, double_accumulator = 0, held_object = 0)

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

/* The next instruction may rely on the held object, unless this one may collect. */
#define RUN_RARE(call)                 \
    RUN_OUTSIDE(({                     \
        uint64_t object = held_object; \
        uint64_t result = (call);      \
        held_object = object;          \
        result;                        \
    }))

#define RUN_COMPLETE(form)                      \
    RUN_OUTSIDE(({                              \
        uint64_t result = form(t, accumulator); \
        held_object = 0;                        \
        result;                                 \
    }))
#define RUN_POLL() RUN_OUTSIDE((poll_at_branch(t), held_object = 0))
