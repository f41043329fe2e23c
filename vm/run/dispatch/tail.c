/* Tail calls: a cell is its handler's offset, and every handler is a function that ends by calling the next,
 * with the changing state as arguments. Only optimisation makes those calls jumps, and a test checks it. */
#define PARAMETERS                                                                                        \
    UNUSED const uint8_t *pc, UNUSED Value *fp, UNUSED uint64_t accumulator, UNUSED uint64_t held_object, \
        UNUSED float float_accumulator, UNUSED double double_accumulator
#define ARGUMENTS pc, fp, accumulator, held_object, float_accumulator, double_accumulator

#define DISPATCH()                      \
    do {                                \
        Handler *next = NEXT_HANDLER(); \
        return next(ARGUMENTS);         \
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
    WITH_FIXED_STATE(thread, HANDLERS_BASE, NEXT_HANDLER()(pc, thread->java_stack.fp, 0, 0, 0, 0));
}

ENGINE(tail, "handlers that are functions, and tail-call each other");
