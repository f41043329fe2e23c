/* A switch in a loop: a cell is its handler's number, and all handlers share one indirect jump. */
#define HANDLER(number) \
    case number:        \
        SETTLE(pc);
#include "vm/run/dispatch/labels.h"

#define DISPATCH() goto dispatch

static OPAQUE_FUNCTION void handle_switch(void)
{
    if (!t)
        return;
dispatch:
    switch (NEXT_CELL()) {
    default:
        __builtin_unreachable(); /* So there is no bounds check. */
#include "vm/run/dispatch/labels.inc"
    }
}

LABEL_ENGINE(switch, "a switch in a loop, with one shared jump");
