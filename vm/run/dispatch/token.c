/* Token threading: a cell is its handler's number, and every handler ends in its own jump through a table. */
#include "vm/run/dispatch/labels.h"

#define DISPATCH() goto *((const void *const *)handlers)[NEXT_CELL()]

static OPAQUE_FUNCTION void handle_token(void)
{
    static const int32_t offsets[] = {HANDLERS(LABEL_OFFSET)};
    static const void *addresses[HANDLER_COUNT];
    if (!t) {
        for (size_t i = 0; i < HANDLER_COUNT; i++)
            addresses[i] = (const uint8_t *)&&handler_0 + offsets[i];
        return;
    }
    handlers = (uintptr_t)addresses;
    DISPATCH();
#include "vm/run/dispatch/labels.inc"
}

LABEL_ENGINE(token, "a table lookup, then a computed goto");
