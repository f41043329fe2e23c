#include "vm/opt/tier.h"

#include "runtime/upcalls.h"
#include "runtime/util.h"
#include "vm/opt/census.h"
#include "vm/opt/frame_state.h"

/* No method is optimised yet, so no counter triggers and nothing leads to the functions that follow. */
uint32_t tier_first_trigger(Op counter)
{
    (void)counter;
    return UINT32_MAX;
}

bool tier_up_entry(Thread *t)
{
    (void)t;
    return false;
}

bool tier_up_loop(Thread *t)
{
    (void)t;
    return false;
}

void tier_forward(Thread *t)
{
    fatal("tier_forward at %p", (const void *)t->pc);
}

void tier_exit(Thread *t)
{
    fatal("tier_exit at %p", (const void *)t->pc);
}

void engine_method_overridden(Thread *t, Method *method)
{
    (void)t;
    (void)method;
}

Op census_count(const uint8_t *pc)
{
    fatal("census_count at %p", (const void *)pc);
}

const FrameState *frame_state_of(const Code *code, const Site *site)
{
    fatal("frame_state_of %p %p", (const void *)code, (const void *)site);
}

void frame_state_restore(Thread *t, const FrameState *state)
{
    fatal("frame_state_restore %p %p", (void *)t, (const void *)state);
}
