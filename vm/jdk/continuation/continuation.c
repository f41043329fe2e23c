/* A continuation runs in an engine run of its own, above an entry frame. The engine leaves when the frames on
 * the stack have returned, and then more are thawed, or when they have been frozen. */
#include "vm/jdk/continuation/continuation.h"

#include "runtime/classes/code.h"
#include "runtime/frames/frozen.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/virtual_monitor.h"
#include "vm/code/passes.h"
#include "vm/decode/decoder.h"
#include "vm/run/engine.h"
#include "vm/run/unwind.h"

/* Each later batch may be twice as large, up to a bound. */
#define FIRST_THAWED_FRAMES 4
#define MOST_THAWED_FRAMES 256
/* A frame may be thawed to end this far beyond the limit. It may have been frozen there, on a stack that had
 * a little less beneath it. */
#define THAW_TOLERANCE_SLOTS (JAVA_STACK_RESERVE_SLOTS / 2)

typedef enum {
    RUN_RETURNED,
    RUN_SUSPENDED,
    RUN_CONTENDED, /* It is frozen, and has yet to queue for the lock. */
} RunOutcome;

typedef struct {
    Mount mount; /* First. */
    RunOutcome outcome;
    Value *floor; /* Where the continuation's first frame starts. */
    Handle next;  /* The virtual thread to which its wait has left the lock, or null. */
    /* The object whose lock it has just come back with, and how. */
    Handle monitor;
    Awaited awaited;
} Run;

/* How the top frozen frame goes on. */
typedef enum {
    RESUME_WITH_VALUE, /* Its call returns one. */
    RESUME_AFTER_CALL, /* Its call returns nothing, or throws. */
    RESUME_AFTER_INSTRUCTION,
    RESUME_INTERRUPTED,
} Resumption;

static VirtualWaiter **waiter_of(Ref chunk)
{
    return object_at(chunk, KNOWN_OFFSET(STACK_CHUNK_CLASS, "vmWaiter"));
}

static void report_monitor(Thread *t, const Run *run)
{
    agents_monitor_event(t, run->awaited == AWAITED_ENTERED ? MONITOR_ENTERED : MONITOR_WAITED, run->monitor,
                         run->awaited == AWAITED_TIMED_OUT);
}

static void position(Thread *t, const Run *run, Resumption resumption, Value value)
{
    switch (resumption) {
    case RESUME_WITH_VALUE:
        engine_return_value(t, value);
        break;
    case RESUME_AFTER_CALL:
        t->pc += !t->exception;
        break;
    case RESUME_AFTER_INSTRUCTION: {
        report_monitor(t, run);
        const Code *code = code_at(t->pc);
        t->pc = code->instructions + code_site_at(code, t->pc)[1].offset;
        break;
    }
    case RESUME_INTERRUPTED:
        report_monitor(t, run);
        throw_new(t, "java/lang/InterruptedException", NULL);
        break;
    }
    if (t->exception)
        unwind(t);
}

/* Runs until the continuation has ended or is frozen again. */
static void run_frozen(Thread *t, Run *run, Resumption resumption)
{
    Value value = {0};
    run->outcome = RUN_RETURNED;
    Ref chunk = frozen_chunk(*run->mount.continuation);
    for (uint32_t count = FIRST_THAWED_FRAMES; run->outcome == RUN_RETURNED && frozen_top(chunk).words;
         count = count < MOST_THAWED_FRAMES ? 2 * count : count) {
        Thawed thawed = frozen_thaw(t, chunk, run->floor, count);
        bool returns_value = thawed.bottom_method->return_type != TYPE_VOID;
        run->mount.entry = thawed.bottom_fp - ENTRY_FRAME_SLOTS;
        engine_push_entry(t, run->mount.entry, thawed.pc, thawed.fp);
        t->mount = &run->mount;
        if (likely(!passes.debuggable) || !debug_repeats_call(t))
            position(t, run, resumption, value);
        value = engine_run_entry(t, run->mount.entry);
        t->mount = run->mount.outer;
        resumption = returns_value && !t->exception ? RESUME_WITH_VALUE : RESUME_AFTER_CALL;
        chunk = frozen_chunk(*run->mount.continuation);
    }
}

static void resume(Thread *t, Run *run)
{
    Ref chunk = frozen_chunk(*run->mount.continuation);
    VirtualWaiter **waiter = waiter_of(chunk);
    if (!*waiter) {
        frozen_thaw_locks(t, chunk);
        run_frozen(t, run, RESUME_WITH_VALUE);
        return;
    }
    run->monitor = handle_new(t, virtual_monitor_awaited(*waiter));
    Awaited awaited = run->awaited = virtual_monitor_resume(t, *waiter, chunk);
    run->outcome = RUN_SUSPENDED;
    if (awaited == AWAITED_NOT_YET)
        return;
    *waiter = NULL;
    run_frozen(t, run, awaited == AWAITED_INTERRUPTED ? RESUME_INTERRUPTED : RESUME_AFTER_INSTRUCTION);
}

static void start(Thread *t, Run *run)
{
    Method *enter = KNOWN_METHOD(t, CONTINUATION_CLASS, "enter", "(L" CONTINUATION_CLASS ";Z)V");
    if (!enter || !decode_method(t, enter))
        return;
    run->mount.entry = run->floor - ENTRY_FRAME_SLOTS;
    t->mount = &run->mount;
    __attribute__((unused)) bool returned =
        engine_invoke(t, enter, (Value[]){{.ref = *run->mount.continuation}, {.i = false}}, NULL);
    t->mount = run->mount.outer;
}

bool continuation_run(Thread *t, Handle continuation, bool is_virtual)
{
    HANDLE_SCOPE(t);
    Run run = {
        .mount = {t->mount, continuation, NULL, (uint32_t)(t->locks.top - t->locks.base), is_virtual},
        .floor = engine_next_frame(t) + ENTRY_FRAME_SLOTS,
        .next = handle_new(t, REF_NULL),
    };
    Ref chunk = frozen_chunk(*continuation);
    if (chunk && !thread_stack_admits(t, run.floor + frozen_thaw_slots(chunk) - THAW_TOLERANCE_SLOTS))
        return throw_stack_overflow(t);
    if (!thread_check_native_stack(t))
        return false;
    uint32_t outer_pins = t->pins;
    t->pins = 0;
    if (chunk)
        resume(t, &run);
    else
        start(t, &run);
    while (run.outcome == RUN_CONTENDED)
        resume(t, &run);
    t->pins = outer_pins;
    return *run.next ? virtual_monitor_schedule(t, run.next) : !t->exception;
}

/* The reasons that need no look at the frames. */
static Pinned pinned_by_state(const Thread *t)
{
    if (t->pins)
        return PINNED_BY_REQUEST;
    bool holds_locks = t->locks.top > t->locks.base + t->mount->outer_locks;
    return holds_locks && !release_has(FEATURE_UNPINNED_MONITORS) ? PINNED_BY_MONITOR : PINNED_NOT;
}

Pinned continuation_pinned(const Thread *t)
{
    if (!t->mount)
        return PINNED_NOT;
    Pinned pinned = pinned_by_state(t);
    return pinned == PINNED_NOT && frozen_is_pinned(t) ? PINNED_BY_NATIVE_FRAME : pinned;
}

/* A virtual thread for whose frames the heap has no room stays on its carrier. */
static bool suspend(Thread *t, const uint8_t *pc, Value *fp, RunOutcome outcome)
{
    if (frozen_freeze(t, pc, fp)) {
        ((Run *)t->mount)->outcome = outcome;
        return true;
    }
    if (t->mount->is_virtual)
        exception_take(t);
    return false;
}

bool continuation_yield(Thread *t, Pinned *pinned)
{
    if (!t->mount)
        return throw_new(t, "java/lang/IllegalStateException", "no continuation is running");
    *pinned = pinned_by_state(t);
    if (*pinned != PINNED_NOT)
        return true;
    Value *fp = t->java_stack.fp;
    const uint8_t *return_pc = frame_return_pc(fp);
    if (suspend(t, return_pc - 1, fp - return_frame_slots(return_pc), RUN_SUSPENDED))
        return false;
    *pinned = PINNED_BY_NATIVE_FRAME;
    return !t->exception;
}

static bool may_leave_carrier(const Thread *t)
{
    return t->mount && t->mount->is_virtual && t->virtual_thread && !t->pins &&
           release_has(FEATURE_UNPINNED_MONITORS);
}

bool continuation_monitor_enter(Thread *t, Ref object)
{
    if (!may_leave_carrier(t)) {
        monitor_enter(t, object);
        return true;
    }
    if (monitor_enter_if_free(t, object))
        return true;
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, object);
    agents_monitor_event(t, MONITOR_CONTENDED, kept, 0);
    if (suspend(t, t->pc + 1, t->java_stack.fp, RUN_CONTENDED)) {
        *waiter_of(frozen_chunk(*t->mount->continuation)) = virtual_monitor_begin_enter(t, *kept);
        return false;
    }
    monitor_enter_contended(t, kept);
    return true;
}

bool continuation_monitor_wait(Thread *t, Handle object, int64_t millis)
{
    /* The caller's handle is a slot of a frame that may be about to go. */
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, *object);
    if (!monitor_prepare_wait(t, kept, millis))
        return false;
    if (!may_leave_carrier(t) || !suspend(t, t->pc + 1, t->java_stack.fp, RUN_SUSPENDED))
        return monitor_wait_prepared(t, kept, millis);
    *waiter_of(frozen_chunk(*t->mount->continuation)) =
        virtual_monitor_begin_wait(t, *kept, millis, ((Run *)t->mount)->next);
    return false;
}

Ref continuation_awaited_monitor(Ref continuation)
{
    Ref chunk = frozen_chunk(continuation);
    const VirtualWaiter *waiter = chunk ? *waiter_of(chunk) : NULL;
    return waiter ? virtual_monitor_awaited(waiter) : REF_NULL;
}
