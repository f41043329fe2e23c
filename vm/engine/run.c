/* The direct-threaded engine: every handler ends in its own computed goto.
 *
 * A handler is the common path of one or more instructions, and calls nothing that can throw or collect. At
 * anything rare it gives the instruction, which has changed nothing yet, to its complete form.
 *
 * An instruction that has a result stores it and also leaves it in an accumulator, which is only a cache: the
 * complete forms read slots. */
#include "vm/engine/run.h"

#include "vm/engine/platform.h"
#include "vm/engine/semantics.h"

/* Hides where a value came from, so that the compiler keeps no older copy of it in another register. */
#define SETTLE(variable) __asm__ volatile("" : "+r"(variable))

#define HANDLER(number) handler_##number:

/* The acquire pairs with the release that publishes a patched instruction. */
#define DISPATCH()                                                                \
    do {                                                                          \
        SETTLE(pc);                                                               \
        uintptr_t next = __atomic_load_n((const uint32_t *)pc, __ATOMIC_ACQUIRE); \
        next += (uintptr_t)handlers;                                              \
        goto *(void *)next;                                                       \
    } while (0)

#define GO(target)     \
    do {               \
        pc = (target); \
        DISPATCH();    \
    } while (0)

#define JUMP(target)                 \
    do {                             \
        pc = (target);               \
        if (unlikely(!POLL_LIMIT())) \
            goto poll;               \
        DISPATCH();                  \
    } while (0)

#define ADVANCE(size) \
    do {              \
        pc += (size); \
        SETTLE(pc);   \
    } while (0)

#define RARE(statement) goto SLOW_PATH
#define THROW(raise) goto SLOW_PATH
#define RETRY_AFTER(ok) goto SLOW_PATH
#define DECLINE() goto SLOW_PATH
#define LEAVE() goto leave

#define LOAD_REF(slot)                              \
    ({                                              \
        Ref loaded = gc_load_unhealed(slot);        \
        if (unlikely(gc_is_stale_in(heap, loaded))) \
            goto SLOW_PATH;                         \
        loaded;                                     \
    })

#define STORE_REF(slot, value)                                \
    do {                                                      \
        RefSlot *stored = (slot);                             \
        if (unlikely(gc_store_must_log(&t->mutator, stored))) \
            goto SLOW_PATH;                                   \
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

const int32_t *engine_handler_offsets;

void engine_run(Thread *thread)
{
    static const int32_t offsets[] = {
#define X(number) &&handler_##number - &&handler_0,
#include "vm/engine/handler_list.inc"
#undef X
    };
    if (!thread) {
        engine_handler_offsets = offsets;
        return;
    }

    register Thread *t THREAD_REGISTER = thread;
    register const uint8_t *pc PC_REGISTER = t->pc;
    register Value *fp FP_REGISTER = t->java_stack.fp;
    register uint8_t *heap HEAP_REGISTER = gc_heap_base;
    register const uint8_t *handlers HANDLERS_REGISTER =
        (const uint8_t *)((uintptr_t) && handler_0 - CELL_BIAS);
    register uint64_t accumulator ACCUMULATOR_REGISTER = 0;
    float float_accumulator = 0;
    double double_accumulator = 0;
    Op slow_op;
    SETTLE(handlers);
    DISPATCH();

#include "vm/engine/handlers.inc"

#define X(name)                \
    slow_##name : UNUSED COLD; \
    slow_op = OP_##name;       \
    goto slow;
#include "vm/engine/complete_list.inc"
#undef X

slow:
    RUN_OUTSIDE(complete_op(t, accumulator, slow_op));
poll:
    RUN_OUTSIDE((gc_poll_slow(&t->mutator), 0));
leave:
    SAVE_STATE();
}
