/* Call threading: a cell is its handler's offset, and a loop calls one handler after another. All state is in
 * the file's registers, so nothing is passed or returned. */
#include "runtime/classes/value.h"
#include "vm/run/platform.h"

FILE_REGISTER const uint8_t *pc PC_REGISTER;
FILE_REGISTER Value *fp FP_REGISTER;
FILE_REGISTER uint64_t accumulator ACCUMULATOR_REGISTER;
FILE_REGISTER float float_accumulator FLOAT_REGISTER;
FILE_REGISTER double double_accumulator DOUBLE_REGISTER;

#define PARAMETERS void
#define ARGUMENTS

#define DISPATCH() return
#define LEAVE() return (void)(SAVE_STATE(), pc = NULL)

#include "vm/run/dispatch/functions.h"
#include "vm/run/dispatch/functions.inc"

static ALWAYS_INLINE void call_handlers(void)
{
    do
        NEXT_HANDLER()();
    while (likely(pc));
}

static void run_call(Thread *thread)
{
    if (!thread) {
        list_handlers();
        return;
    }
    WITH_FIXED_STATE(thread, WITH_REGISTER(pc, t->pc,
                                           WITH_REGISTER(fp, t->java_stack.fp,
                                                         WITH_REGISTER(accumulator, 0, call_handlers()))));
}

ENGINE(call, "a loop that calls handlers that are functions");
