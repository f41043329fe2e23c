/* Token threading: a cell is its handler's number, and every handler ends in its own jump through a table. */
#include "vm/run/dispatch/labels.h"

#define DISPATCH() goto *table[NEXT_CELL()]

static void run_token(Thread *thread)
{
    static const int32_t offsets[] = {HANDLERS(LABEL_OFFSET)};
    static const void *addresses[HANDLER_COUNT];
    if (!thread) {
        for (size_t i = 0; i < HANDLER_COUNT; i++)
            addresses[i] = (const uint8_t *)&&handler_0 + offsets[i];
        return;
    }
    DECLARE_STATE(thread);
    register const void *const *table HANDLERS_REGISTER = addresses;
    SETTLE(table);
    DISPATCH();
#include "vm/run/dispatch/labels.inc"
}

ENGINE(token, "a table lookup, then a computed goto");
