#include "vm/run/call.h"

#include "loader/construct/lookup.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/exception.h"
#include "runtime/threads/thread_control.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"

/* The rest of the reserve is left for building a StackOverflowError. */
#define CRITICAL_RESERVE_SLOTS (JAVA_STACK_RESERVE_SLOTS / 4)
#define MAX_CRITICAL_DEPTH 100

Method *call_prepare(Thread *t, Class *class, Method *resolved)
{
    if (!class_is_subtype(class, resolved->holder)) {
        throw_new(t, "java/lang/IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s", class_external_name(class),
                  class_external_name(resolved->holder));
        return NULL;
    }
    Method *selected =
        call_is_dispatched(resolved) ? select_method(t, class, call_declared(resolved)) : resolved;
    if (!selected || !decode_method(t, selected))
        return NULL;
    if (resolved->vtable_index == NO_VTABLE_INDEX)
        call_remember_selection(class, resolved, selected);
    return selected;
}

bool call_throw_foreign_receiver(Thread *t, const Class *receiver, const Class *interface)
{
    return throw_new(t, "java/lang/IllegalAccessError",
                     "Receiver class %s must be the current class or a subtype of interface %s",
                     class_external_name(receiver), class_external_name(interface));
}

static bool is_in_critical_section(const Thread *t)
{
    StackWalk walk = stack_walk_begin(t);
    for (unsigned depth = 0; depth < MAX_CRITICAL_DEPTH && stack_walk_next(&walk); depth++)
        if (walk.method->flags & METHOD_RESERVED_STACK)
            return true;
    return false;
}

bool call_borrows_reserve(Thread *t, const Value *destination)
{
    return !thread_stack_admits(t, destination) &&
           destination <= t->java_stack.limit + CRITICAL_RESERVE_SLOTS && !t->overflowing &&
           is_in_critical_section(t);
}

bool call_check_stack(Thread *t, const Value *destination)
{
    if (unlikely(passes.debuggable) && debug_poll_inside(t))
        return false;
    thread_poll(t);
    return thread_obey(t) && (thread_stack_admits(t, destination) || throw_stack_overflow(t));
}
