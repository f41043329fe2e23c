/* The handlers that functions.h describes, the ways out of them, and the table of their offsets. */

static OPAQUE_FUNCTION STATE_CONVENTION void run_poll(PARAMETERS)
{
    RUN_POLL();
}

#define X(name)                                                               \
    static UNUSED NOINLINE COLD STATE_CONVENTION void slow_##name(PARAMETERS) \
    {                                                                         \
        RUN_RARE(complete_##name(t, accumulator));                            \
    }
#include "vm/code/complete_list.inc"
#undef X

#include "vm/code/handlers.inc"

/* Code fills the table, since every start would pay for the relocations of an initialised one. */
static NOINLINE COLD void list_handlers(void)
{
    static int32_t offsets[HANDLER_COUNT];
    uintptr_t first = (uintptr_t)handler_0;
    SETTLE(first);
#define X(number) *(volatile int32_t *)&offsets[number] = (int32_t)((uintptr_t)handler_##number - first);
    HANDLERS(X)
#undef X
    engine_handler_offsets = offsets;
}
