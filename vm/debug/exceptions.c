/* The debugger's part in unwinding: the events for throwing and catching, and for the frames in between. */
#include "gc/gc.h"
#include "loader/link/resolve.h"
#include "runtime/classes/bytecode.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/object.h"
#include "vm/code/optimized.h"
#include "vm/code/points.h"
#include "vm/code/upcalls.h"
#include "vm/debug/departures.h"
#include "vm/debug/follow.h"
#include "vm/debug/frame_ends.h"
#include "vm/jvmti/subject.h"
#include "vm/tier/rebuild.h"

#define HANDLER_BYTES 8

/* Unwinding begins again after each native method and each synchronized one, but that is no new throw. */
static bool is_in_flight(Thread *t)
{
    const Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    if (site->op == OP_throw)
        return !code->optimized && site->offset >= code->points->unlock_offset;
    return t->watch && t->watch->thrown && gc_weak_refers_to(&t->mutator, t->watch->thrown, t->exception);
}

static void set_in_flight(Thread *t, Ref exception)
{
    if (exception && !t->watch)
        t->watch = watch_of(thread_current_object(t));
    if (t->watch && t->watch->thrown)
        gc_weak_root_free(&t->mutator, t->watch->thrown);
    if (t->watch)
        t->watch->thrown = exception ? gc_weak_root_new(&t->mutator, exception) : NULL;
}

/* The bci of the handler in the walk's frame, or -1. A class that cannot be loaded catches nothing. */
static jlocation find_handler(Thread *t, const StackWalk *walk, Handle exception)
{
    if (!walk->method->code_attribute)
        return -1;
    MethodBody body = method_body(walk->method);
    Class *version = method_version(walk->method);
    for (size_t i = 0; i < body.handler_count; i++) {
        const uint8_t *row = body.handlers + i * HANDLER_BYTES;
        if (walk->bci < read_u16(row) || walk->bci >= read_u16(row + 2))
            continue;
        const Class *caught = read_u16(row + 6) ? resolve_class(t, version, read_u16(row + 6)) : NULL;
        exception_take(t);
        if (!read_u16(row + 6) || (caught && object_is_instance(*exception, caught)))
            return read_u16(row + 4);
    }
    return -1;
}

static void report_throw(Thread *t)
{
    set_in_flight(t, t->exception);
    HANDLE_SCOPE(t);
    Handle exception = handle_new(t, exception_take(t));
    StackWalk walk = stack_walk_begin(t);
    stack_walk_next(&walk);
    jmethodID thrower = jvmti_frame_method(t, walk.method);
    jlocation location = frame_location(t, &walk), handler;
    do
        handler = find_handler(t, &walk, exception);
    while (handler < 0 && stack_walk_next(&walk));
    jmethodID catcher = handler < 0 ? NULL : jvmti_frame_method(t, walk.method);
    jobject thrown = event_lend(t, *exception);
    POST_EVENT(t, JVMTI_EVENT_EXCEPTION, Exception, thrower, location, thrown, catcher,
               handler < 0 ? 0 : handler);
    t->exception = *exception;
}

/* With no exception, the thread has been diverted or its continuation has yielded. */
bool debug_unwinding_begins(Thread *t)
{
    if (follow_is_diverted(t))
        return false;
    const Code *code = code_at(t->pc);
    if (!t->exception || !code->method)
        return true;
    if (event_is_wanted(t, JVMTI_EVENT_EXCEPTION) && !is_in_flight(t)) {
        /* So that the debugger can change the frame, or leave it. */
        const Site *site = code_site_at(code, t->pc);
        if (code->optimized && site->link)
            exit_rebuild_frames(t, exit_state_of(code, site));
        if (code_at(t->pc)->method)
            report_throw(t);
    }
    if (code_at(t->pc)->optimized || !departure_is_due(t))
        return true;
    follow_divert_inside(t);
    return false;
}

void debug_frame_unwinds(Thread *t)
{
    frame_end_report(t, true, (Value){0});
}

void debug_exception_caught(Thread *t)
{
    const Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    bool is_caught = site->offset < code->points->unlock_offset;
    if (is_caught)
        set_in_flight(t, REF_NULL);
    if (is_caught && event_is_wanted(t, JVMTI_EVENT_EXCEPTION_CATCH)) {
        HANDLE_SCOPE(t);
        HALT_AT(halt, t, site->bci);
        jobject exception = event_lend(t, t->exception);
        jmethodID method = jvmti_frame_method(t, code->method);
        POST_EVENT(t, JVMTI_EVENT_EXCEPTION_CATCH, ExceptionCatch, method, halt.bci, exception);
    }
    follow_divert_if_needed(t);
}
