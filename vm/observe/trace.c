/* The shadow frames follow the real ones by their frame pointers, whatever has moved those: a return, an
 * exception or a continuation. Each call from C into Java has a list of its own. */
#include "vm/observe/trace.h"

#include <stdio.h>
#include <stdlib.h>

#include "vm/code/instruction.h"
#include "vm/code/passes.h"
#include "vm/native/binding.h"
#include "vm/observe/shadow_frame.h"
#include "vm/observe/stepping.h"

typedef struct {
    Thread *thread;
    TracePlace outer; /* Where C called from. */
    const Value *first_fp;
    VECTOR(ShadowFrame) frames;
} Tracer;

static _Atomic bool anything_followed;

static ShadowFrame *top_frame(const Tracer *tracer)
{
    return tracer->frames.count ? &tracer->frames.items[tracer->frames.count - 1] : NULL;
}

/* Null unless the thread's top frame is followed. */
static ShadowFrame *running_frame(const Tracer *tracer)
{
    ShadowFrame *top = top_frame(tracer);
    return top && top->fp == tracer->thread->java_stack.fp ? top : NULL;
}

static void update_place(const Tracer *tracer)
{
    TraceState unfollowed = tracer->outer.state == TRACE_OUTSIDE ? TRACE_OUTSIDE : TRACE_UNDERNEATH;
    trace_place = (TracePlace){tracer->frames.count ? TRACE_BYTECODE : unfollowed,
                               tracer->outer.depth + tracer->frames.count};
}

static ShadowFrame *push_frame(Tracer *tracer, bool at_entry)
{
    ShadowFrame frame = shadow_frame_begin(tracer->thread, at_entry);
    AUTO_FREE char *arguments = shadow_frame_locals(&frame);
    if (at_entry)
        trace_line("push frame %s [%s]%s", frame.name, arguments,
                   intrinsic_find(frame.code->method) ? ", an intrinsic" : "");
    else
        trace_line("resume frame %s", frame.name);
    VECTOR_PUSH(&tracer->frames, frame);
    update_place(tracer);
    atomic_store_explicit(&anything_followed, true, memory_order_relaxed);
    return top_frame(tracer);
}

static void pop_frame(Tracer *tracer, const char *ending, const char *value)
{
    ShadowFrame *frame = top_frame(tracer);
    tracer->frames.count--;
    update_place(tracer);
    trace_line("pop frame %s%s%s", frame->name, ending, value);
    shadow_frame_free(frame);
}

/* A class that is being initialised, and what a native method calls, are the program's doing. Loading a
 * class, linking a call site and making an exception are the VM's. */
static bool follows_call_from_c(const Tracer *tracer, const Method *method)
{
    TraceState outer = tracer->outer.state;
    if (tracer->thread->java_stack.fp != tracer->first_fp ||
        (outer != TRACE_BYTECODE && outer != TRACE_NATIVE))
        return false;
    bool follows = outer == TRACE_NATIVE || method->name == SYMBOL("<clinit>");
    if (!follows)
        trace_line("the VM calls %s.%s, which is not followed", class_external_name(method->holder),
                   method->name->text);
    return follows;
}

static StepKind step_kind(const uint8_t *pc)
{
    return *(const uint16_t *)(pc + op_infos[OP_step].immediate_offsets[0]);
}

static void run_step(Tracer *tracer)
{
    Thread *t = tracer->thread;
    const Code *code = code_at(t->pc);
    StepKind kind = step_kind(t->pc);
    bool wanted = tracer->frames.count || step_kind(code->instructions) == STEP_SELECTED_ENTRY;
    if (kind == STEP_ENTRY || kind == STEP_SELECTED_ENTRY) {
        if (wanted || follows_call_from_c(tracer, code->method))
            push_frame(tracer, true);
        return;
    }
    if (!wanted)
        return;
    ShadowFrame *frame = running_frame(tracer) ?: push_frame(tracer, false);
    const Site *site = code_site_at(code, t->pc);
    Instruction step = instruction_read(code, site);
    uint32_t depth = (uint32_t)IMMEDIATE(&step, depth);
    const uint16_t top_slots[] = {(uint16_t)IMMEDIATE(&step, slot), (uint16_t)(IMMEDIATE(&step, slot) >> 16)};
    if (kind == STEP_BEFORE)
        shadow_frame_show_before(frame, site->bci, depth);
    else
        shadow_frame_update_after(t, frame, site->bci, depth, top_slots);
}

static TraceValue pending_exception(Thread *t)
{
    return trace_value(t, TYPE_REF, (Value){.ref = t->exception});
}

/* One of the VM's own needs no JNI references, and so has no record on the native-method stack. */
static void run_native(Thread *t, const ShadowFrame *frame, Op op)
{
    bool is_jni = !binding_of(frame->code->method)->builtin;
    trace_line("%s %s", is_jni ? "push native frame" : "call the VM's C function for", frame->name);
    TracePlace place = trace_place;
    trace_place = (TracePlace){TRACE_NATIVE, place.depth + 1};
    complete_op(t, 0, op);
    trace_place = place;
    if (is_jni)
        trace_line("pop native frame %s", frame->name);
}

/* Runs an instruction of a frame that is followed. */
static void run_followed(Tracer *tracer, ShadowFrame *frame, Op op)
{
    Thread *t = tracer->thread;
    if (op_base(op) == OP_run_native_0) {
        run_native(t, frame, op);
        return;
    }
    /* The handler that unlocks a synchronized method has no bytecode. */
    if (op == OP_catch && op_in_cell(t->pc + op_infos[op].size) != OP_monitor_exit) {
        frame->stack[0] = pending_exception(t);
        trace_line("catch %s", frame->stack[0].text);
    }
    Op resolved = op == OP_resolve ? code_site_at(frame->code, t->pc)->op : op;
    Value result = {.bits = complete_op(t, 0, op)};
    if (op == OP_return_void)
        pop_frame(tracer, "", "");
    else if (op_has(op, OP_RETURNS))
        pop_frame(tracer, ", returning ", trace_value(t, frame->code->method->return_type, result).text);
    else if ((resolved == OP_new || resolved == OP_new_array || resolved == OP_new_array_constant) &&
             !t->exception)
        trace_allocation(t, result.ref);
}

static bool is_gone(const ShadowFrame *frame, const Thread *t)
{
    return frame->fp > t->java_stack.fp || (frame->fp == t->java_stack.fp && frame->code != code_at(t->pc));
}

static void pop_frames_that_are_gone(Tracer *tracer)
{
    Thread *t = tracer->thread;
    while (tracer->frames.count && is_gone(top_frame(tracer), t))
        if (t->exception)
            pop_frame(tracer, ", throwing ", pending_exception(t).text);
        else
            pop_frame(tracer, ", suspended", "");
}

void trace_run(Thread *t)
{
    if (!t) {
        stepping_prepare();
        return;
    }
    Tracer tracer = {t, trace_place, t->java_stack.fp};
    update_place(&tracer);
    for (Op op; (op = op_in_cell(t->pc)) != OP_leave;) {
        if (op == OP_step)
            run_step(&tracer);
        ShadowFrame *frame = running_frame(&tracer);
        if (frame)
            run_followed(&tracer, frame, op);
        else
            complete_op(t, 0, op);
        pop_frames_that_are_gone(&tracer);
    }
    free(tracer.frames.items);
    trace_place = tracer.outer;
}

static void warn_if_unused(void)
{
    if (!anything_followed)
        fprintf(stderr, "-Xtrace: no method that matches %s has run\n", options.trace);
}

const char *trace_init(void)
{
    if (!*options.trace)
        return "-Xtrace needs a method, as in -Xtrace:com.example.Main.main";
    passes.on[PASS_REDECODE] = false;
    if (atexit(warn_if_unused) != 0)
        fatal("cannot arrange to end the trace");
    return NULL;
}
