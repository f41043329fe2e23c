/* Call threading: a cell is its handler's offset, and a loop calls one handler after another. All state is in
 * the file's registers, so nothing is passed or returned. */
#include "vm/run/dispatch/changing_state.h"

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
    WITH_STATE(thread, HANDLERS_BASE, call_handlers());
}

ENGINE(call, "a loop that calls handlers that are functions");
