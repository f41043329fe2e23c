#include "vm/debug/follow.h"

#include "runtime/classes/bytecode.h"
#include "runtime/threads/thread_control.h"
#include "vm/code/assembler.h"
#include "vm/code/heat.h"
#include "vm/code/optimized.h"
#include "vm/code/patch.h"
#include "vm/code/points.h"
#include "vm/code/upcalls.h"
#include "vm/debug/departures.h"
#include "vm/debug/frame_ends.h"
#include "vm/debug/jni_watch.h"
#include "vm/debug/traps.h"
#include "vm/native/upcalls.h"
#include "vm/pack/pack_file.h"
#include "vm/run/link_sites.h"
#include "vm/run/poll.h"
#include "vm/run/run.h"
#include "vm/run/unwind.h"
#include "vm/tier/rebuild.h"

/* How far a thread has come with the instruction at its PC register. */
typedef enum {
    PROGRESS_NONE,
    PROGRESS_AT_CALL, /* Its callee was popped, so only the call's own bytecode lies ahead. */
    PROGRESS_INSIDE,  /* Its bytecodes have been reported. */
} Progress;

static const uint8_t *attend_pc;

static _Thread_local struct {
    const uint8_t *pc;
    Progress progress;
} diversion;

/* As on HotSpot, a step goes over the Java that links a call or a field. */
static _Thread_local bool hides_steps;

void debug_enable(void)
{
    passes.debuggable = true;
    pack_set_aside("its code cannot be debugged");
    jni_watch_install();
    Assembler a = {0};
    assembler_emit(&a, &(Instruction){OP_attend});
    const Code *code = assembler_finish(&a, NULL, ENTRY_FRAME_SLOTS);
    assembler_release(&a);
    if (!code)
        fatal("no room for threaded code");
    attend_pc = code->instructions;
}

void halt_end(Halt *halt)
{
    halt->thread->halt = halt->outer;
}

bool follow_is_diverted(const Thread *t)
{
    return t->pc == attend_pc;
}

static bool divert_if(Thread *t, bool condition, Progress progress)
{
    if (!condition)
        return false;
    diversion.pc = t->pc;
    diversion.progress = progress;
    t->pc = attend_pc;
    return true;
}

void follow_divert_inside(Thread *t)
{
    divert_if(t, true, PROGRESS_INSIDE);
}

static bool must_follow(const Thread *t)
{
    return watch_follows(t) || departure_is_pending(t) || thread_has_request(t);
}

void follow_divert_if_needed(Thread *t)
{
    divert_if(t, !follow_is_diverted(t) && must_follow(t), PROGRESS_NONE);
}

bool debug_poll_before(Thread *t)
{
    thread_poll(t);
    return divert_if(t, thread_has_request(t), PROGRESS_NONE);
}

bool debug_poll_inside(Thread *t)
{
    thread_poll(t);
    return divert_if(t, thread_has_request(t), PROGRESS_INSIDE);
}

bool debug_divert_after_linking(Thread *t)
{
    return divert_if(t, thread_is_alerted(t), PROGRESS_INSIDE);
}

void debug_engine_starts(Thread *t)
{
    follow_divert_if_needed(t);
}

/* The run that lies beneath may not be following the thread. */
void debug_engine_ended(Thread *t)
{
    if (watch_follows(t) || departure_is_pending(t))
        thread_alert(t);
}

void debug_notice(Thread *t, Notice notice)
{
    jvmtiEvent event =
        (jvmtiEvent)(notice == NOTICE_VIRTUAL_START ? EVENT_VIRTUAL_THREAD_START : EVENT_VIRTUAL_THREAD_END);
    if (notice == NOTICE_SWITCH)
        watch_refresh(t);
    else if (event_is_wanted(t, event))
        events_post(t, event);
    if (notice != NOTICE_VIRTUAL_END)
        return;
    frame_ends_forget_all(t);
    watch_end(t);
}

/* The functions that return a bool here say whether the thread still stands before the same instruction. */

static bool can_throw_here(const Thread *t)
{
    const Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    const Points *points = code->points;
    return op_has(site->op, OP_CALL) || poll_can_unwind_at(code, t->pc) ||
           (points->are_linked && points_from(points, site->offset) < points_from(points, site->offset + 1));
}

/* Waits while the thread is suspended. Then it leaves the frame or throws, if it has been told to. */
static bool stays(Thread *t, const Halt *halt)
{
    bool is_stopping = thread_pause(t);
    if (unlikely(departure_is_due(t))) {
        departure_leave(t, halt->bci, false);
        return false;
    }
    if (likely(!is_stopping) || !can_throw_here(t) || thread_obey(t))
        return true;
    unwind(t);
    return false;
}

static bool report_bytecode(Thread *t, Halt *halt, const Code *code, uint32_t bci, bool is_step)
{
    halt->bci = bci;
    if (is_step && !hides_steps && event_is_wanted(t, JVMTI_EVENT_SINGLE_STEP)) {
        jmethodID method = jvmti_frame_method(t, code->method);
        POST_EVENT(t, JVMTI_EVENT_SINGLE_STEP, SingleStep, method, bci);
        if (!stays(t, halt))
            return false;
    }
    if (code->points->is_armed && traps_report_breakpoint(t, bci))
        hides_steps = false;
    return stays(t, halt);
}

/* Everything that comes before the instruction. A thread that was suspended at a bytecode does not step to
 * it.
 */
static bool report_points(Thread *t, Halt *halt, const Code *code, const Site *site, Progress progress)
{
    const Points *points = code->points;
    const Point *point = points_from(points, site->offset), *end = points_from(points, site->offset + 1);
    if (progress == PROGRESS_NONE && point < end)
        halt->bci = point->bci;
    bool was_suspended = thread_is_suspended(t);
    thread_take_alert(t);
    if (!stays(t, halt))
        return false;
    if (progress != PROGRESS_NONE)
        return progress == PROGRESS_INSIDE || report_bytecode(t, halt, code, site->bci, true);
    if (site->offset == points->entry_offset && event_is_wanted(t, JVMTI_EVENT_METHOD_ENTRY)) {
        jmethodID method = jvmti_frame_method(t, code->method);
        POST_EVENT(t, JVMTI_EVENT_METHOD_ENTRY, MethodEntry, method);
        if (!stays(t, halt))
            return false;
    }
    for (; point < end; point++, was_suspended = false)
        if (!report_bytecode(t, halt, code, point->bci, !was_suspended))
            return false;
    return true;
}

/* Sets `*op` to what the instruction is to be run as. */
static bool resolve(Thread *t, const Code *code, const Site *site, Op *op)
{
    if (site_is_resolved(code, site)) {
        *op = site->op;
        return true;
    }
    uint8_t opcode = method_body(code->method).bytecode[site->bci];
    bool hid_steps = hides_steps;
    hides_steps |= opcode >= BC_GETSTATIC && opcode <= BC_INVOKEDYNAMIC;
    *op = link_site(t);
    hides_steps &= hid_steps;
    if (t->exception) {
        unwind(t);
        return false;
    }
    return !follow_is_diverted(t);
}

static bool report_return(Thread *t, const Halt *halt, const Code *code, const Site *site)
{
    Instruction instruction = instruction_read(code, site);
    frame_end_report(t, false,
                     instruction.input_count ? t->java_stack.fp[instruction.fixed_inputs[0].slot]
                                             : (Value){.j = instruction.immediates[0]});
    if (!departure_is_due(t))
        return true;
    departure_leave(t, halt->bci, true);
    return false;
}

static bool prepare(Thread *t, const Code *code, const Site *site, Progress progress, Op *op)
{
    HALT_AT(halt, t, site->bci);
    if (!report_points(t, &halt, code, site, progress))
        return false;
    if (site->offset == code->points->intrinsic_offset) {
        t->pc = code->instructions + code->fallback_offset;
        return false;
    }
    halt.bci = site->bci;
    if (!resolve(t, code, site, op))
        return false;
    if (op_has(*op, OP_RETURNS))
        return report_return(t, &halt, code, site);
    if (code->points->is_armed)
        traps_report_field(t);
    return stays(t, &halt);
}

/* Returns whether it ran the instruction. A counter would lead into optimised code, so it is passed over. */
static bool step_first_level(Thread *t, const Code *code, Progress progress, uint64_t *accumulator)
{
    const Value *fp = t->java_stack.fp;
    Op op;
    if (!prepare(t, code, code_site_at(code, t->pc), progress, &op))
        return false;
    if (op == OP_count_entry || op == OP_count_loop || op == OP_checkpoint)
        t->pc += op_infos[op].size;
    else
        *accumulator = complete_op(t, 0, op);
    if (follow_is_diverted(t))
        return false;
    departure_note_progress(t, fp);
    return true;
}

/* Exits if that is possible here, and else runs one instruction. Returns the progress after that. */
static Progress step_optimized(Thread *t, const Code *code, Progress progress, uint64_t *accumulator)
{
    if (t->pc == code->instructions && !code->optimized->entry_site) {
        t->pc = code->optimized->source->instructions;
        return PROGRESS_NONE;
    }
    const Site *site = &code->sites[code_first_site(code, (uint32_t)(t->pc - code->instructions))];
    while (site->op != OP_assume && op_has(site->op, OP_EMPTY))
        site++;
    if (site->op != OP_assume && !op_has(site->op, OP_CALL)) {
        *accumulator = complete_op(t, *accumulator, site->op);
        return PROGRESS_NONE;
    }
    exit_rebuild_frames(t, exit_state_of(code, site));
    if (!t->exception)
        return site->op == OP_assume ? PROGRESS_NONE : progress;
    unwind(t);
    return PROGRESS_NONE;
}

/* It hands the thread back only after a complete form, which leaves the accumulator as a handler expects. */
static uint64_t follow(Thread *t, Progress progress)
{
    for (uint64_t accumulator = 0;;) {
        if (follow_is_diverted(t)) {
            t->pc = diversion.pc;
            progress = diversion.progress;
        }
        const Code *code = code_at(t->pc);
        Progress next = PROGRESS_NONE;
        if (!code->method) {
            Op op = code_site_at(code, t->pc)->op;
            if (op == OP_leave)
                return accumulator;
            accumulator = complete_op(t, accumulator, op);
        } else if (debug_repeats_call(t)) {
            departure_step_back(t);
            next = PROGRESS_AT_CALL;
        } else if (t->pc == code->instructions && cell_at(t->pc) == op_cell(OP_forward)) {
            accumulator = complete_op(t, accumulator, OP_forward);
        } else if (code->optimized) {
            next = step_optimized(t, code, progress, &accumulator);
        } else if (step_first_level(t, code, progress, &accumulator) && !must_follow(t)) {
            return accumulator;
        }
        progress = next;
    }
}

uint64_t debug_watch(Thread *t)
{
    return follow(t, PROGRESS_NONE);
}

uint64_t debug_attend(Thread *t)
{
    return follow(t, diversion.progress);
}
