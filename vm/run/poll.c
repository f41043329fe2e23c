/* Thread.stop throws at a branch only where the frame can be unwound. Where a handler may be near, that is
 * the start of a first-level loop; the request stays pending until the thread comes to one, or to a call. */
#include "vm/run/poll.h"

#include "runtime/threads/thread_control.h"
#include "vm/code/op.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/run/unwind.h"
#include "vm/tier/dependents.h"

bool poll_can_unwind_at(const Code *code, const uint8_t *pc)
{
    if (code->optimized)
        return !code->optimized->has_handlers;
    Op op = code_site_at(code, pc)->op;
    return !code->catches || op == OP_count_loop || op == OP_nop;
}

void poll_at_branch(Thread *t)
{
    if (unlikely(passes.debuggable)) {
        debug_poll_before(t);
        return;
    }
    thread_poll(t);
    if (likely(!thread_pause(t)))
        return;
    Code *code = code_at(t->pc);
    if (poll_can_unwind_at(code, t->pc)) {
        if (!thread_obey(t))
            unwind(t);
    } else if (code->optimized && !code->optimized->dropped) {
        tier_drop(t, code);
    }
}
