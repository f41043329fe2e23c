#include "vm/run/unwind.h"

#include "loader/link/resolve.h"
#include "loader/parse/resolved.h"
#include "runtime/classes/code.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/object.h"
#include "vm/code/catches.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/tier/exits.h"

/* If the handler's class cannot be resolved, that error replaces the pending exception. */
static bool catches_pending(Thread *t, Class *holder, uint16_t type)
{
    Class *caught = resolve_class_if_done(holder, type);
    if (!caught) {
        HANDLE_SCOPE(t);
        Handle exception = handle_new(t, exception_take(t));
        caught = resolve_class(t, holder, type);
        if (!caught)
            return false;
        t->exception = *exception;
    }
    return object_is_instance(t->exception, caught);
}

static bool enter_handler(Thread *t, const Code *code, const Site *site)
{
    const Catches *catches = code->catches;
    for (const Catch *handler = catches->items; handler < catches->items + catches->count; handler++)
        if (catch_covers(handler, site->link) &&
            (!handler->type || catches_pending(t, method_version(code->method), handler->type))) {
            t->pc = code->instructions + handler->offset;
            thread_poll(t); /* Handlers alone can form a loop. */
            if (unlikely(passes.debuggable))
                debug_exception_caught(t);
            return true;
        }
    return false;
}

static void leave_frame(Thread *t, const Code *code)
{
    if (unlikely(passes.debuggable) && !code->optimized)
        debug_frame_unwinds(t);
    frame_pop(code, &t->pc, &t->java_stack.fp);
}

void unwind(Thread *t)
{
    if (unlikely(passes.debuggable) && !debug_unwinding_begins(t))
        return;
    for (;;) {
        const Code *code = code_at(t->pc);
        if (!code->method) {
            t->pc++; /* From inside the entry frame's call to the `leave` after it. */
            return;
        }
        const Site *site = code_site_at(code, t->pc);
        /* Optimised code has no handlers: it gives way to first-level frames where one of them has any. */
        if (site->link && code->optimized)
            tier_exit_to_handlers(t);
        else if (site->link && enter_handler(t, code, site))
            return;
        else
            leave_frame(t, code);
    }
}
