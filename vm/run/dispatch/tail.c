/* Tail calls: a cell is its handler's offset, and every handler is a function that ends by calling the next,
 * with the changing state as arguments. With GCC only optimisation makes those jumps, and a test checks it.
 */
#include "vm/run/platform.h"

#if STATE_IS_PASSED
/* The first arguments are in the registers that a call of C preserves. */
#define FIXED_PARAMETERS UNUSED Thread *t, UNUSED uint8_t *heap, UNUSED uintptr_t handlers,
#define FIXED_ARGUMENTS t, heap, handlers,
#define WITH_FIXED_STATE(thread, handlers_value, ...) \
    do {                                              \
        Thread *t = thread;                           \
        uint8_t *heap = gc_heap_base;                 \
        uintptr_t handlers = handlers_value;          \
        __VA_ARGS__;                                  \
    } while (0)
#else
#include "vm/run/dispatch/fixed_state.h"
#define FIXED_PARAMETERS
#define FIXED_ARGUMENTS
#endif

#define PARAMETERS                                                                            \
    UNUSED const uint8_t *pc, UNUSED Value *fp, FIXED_PARAMETERS UNUSED uint64_t accumulator, \
        UNUSED uint64_t held_object, UNUSED float float_accumulator, UNUSED double double_accumulator
#define ARGUMENTS pc, fp, FIXED_ARGUMENTS accumulator, held_object, float_accumulator, double_accumulator

#define DISPATCH()                      \
    do {                                \
        Handler *next = NEXT_HANDLER(); \
        TAIL_CALL next(ARGUMENTS);      \
    } while (0)
#define LEAVE() return (void)SAVE_STATE()

#include "vm/run/dispatch/functions.h"
#include "vm/run/dispatch/functions.inc"

static void run_tail(Thread *thread)
{
    if (!thread) {
        list_handlers();
        OFFER_COPIES(tail);
        return;
    }
    const uint8_t *pc = thread->pc;
    WITH_FIXED_STATE(thread, HANDLERS_BASE,
                     NEXT_HANDLER()(pc, thread->java_stack.fp, FIXED_ARGUMENTS 0, 0, 0, 0));
}

ENGINE(tail, "handlers that are functions, and tail-call each other");
