/* Direct threading: a cell is its handler's offset, and every handler ends in its own computed goto. */
#include "vm/run/dispatch/labels.h"

#define DISPATCH() goto *(void *)(NEXT_CELL() + handlers)

static OPAQUE_FUNCTION void handle_direct(void)
{
    static const int32_t offsets[] = {HANDLERS(LABEL_OFFSET)};
    if (!t) {
        engine_handler_offsets = offsets;
        OFFER_COPIES(direct);
        return;
    }
    handlers = (uintptr_t) && handler_0 - CELL_BIAS;
    DISPATCH();
#include "vm/run/dispatch/labels.inc"
}

LABEL_ENGINE(direct, "a computed goto to the handler whose offset is in the code");
