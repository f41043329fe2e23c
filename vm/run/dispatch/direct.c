/* Direct threading: a cell is its handler's offset, and every handler ends in its own computed goto. */
#include "vm/run/dispatch/labels.h"

#define DISPATCH()                    \
    do {                              \
        uintptr_t next = NEXT_CELL(); \
        next += (uintptr_t)handlers;  \
        goto *(void *)next;           \
    } while (0)

static void run_direct(Thread *thread)
{
    static const int32_t offsets[] = {HANDLERS(LABEL_OFFSET)};
    if (!thread) {
        engine_handler_offsets = offsets;
        return;
    }
    DECLARE_STATE(thread);
    register const uint8_t *handlers HANDLERS_REGISTER =
        (const uint8_t *)((uintptr_t) && handler_0 - CELL_BIAS);
    SETTLE(handlers);
    DISPATCH();
#include "vm/run/dispatch/labels.inc"
}

ENGINE(direct, "a computed goto to the handler whose offset is in the code");
