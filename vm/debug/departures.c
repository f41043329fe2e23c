#include "vm/debug/departures.h"

#include "runtime/frames/live_slots.h"
#include "runtime/objects/exception.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/thread_control.h"
#include "vm/code/optimized.h"
#include "vm/code/points.h"
#include "vm/code/upcalls.h"
#include "vm/debug/frame.h"
#include "vm/debug/frame_ends.h"
#include "vm/debug/orders.h"
#include "vm/jdk/stack/frame_locks.h"
#include "vm/run/unwind.h"
#include "vm/tier/rebuild.h"

bool departure_is_pending(const Thread *t)
{
    const Orders *orders = orders_of(t);
    return orders && (orders->departure || orders->arguments.count);
}

static Value end_order(Thread *t, Departure next)
{
    Orders *orders = orders_of(t);
    Value result = value_release(t, &orders->result);
    orders->departure = next;
    orders_tidy(t->watch);
    return result;
}

/* An exception may have ended the frame first. */
bool departure_is_due(Thread *t)
{
    const Orders *orders = orders_of(t);
    if (!orders || !orders->departure || orders->departure == DEPARTURE_POPPED)
        return false;
    uint32_t height = frame_height(t), wanted = orders->departure_height;
    if (height < wanted)
        end_order(t, DEPARTURE_NONE);
    return height == wanted;
}

static uint32_t count_locks(const Code *code, const Site *site, uint32_t bci)
{
    if (!(code->method->access & ACC_SYNCHRONIZED))
        return frame_lock_count(code->method, bci);
    if (site->offset >= code->points->unlock_offset)
        return site->op != OP_throw;
    bool has_own = site->offset >= code->points->entry_offset && !op_has(site->op, OP_RETURNS);
    return frame_lock_count(code->method, bci) - !has_own;
}

static void release_locks(Thread *t, const Code *code, uint32_t bci)
{
    uint32_t count = count_locks(code, code_site_at(code, t->pc), bci);
    for (; count > 0 && t->locks.top > t->locks.base; count--)
        if (!monitor_exit(t, t->locks.top[-1]))
            fatal("a thread does not own the lock on top of its stack");
}

static void keep_arguments(Thread *t, Code *code, Orders *orders)
{
    writes_release(t, &orders->arguments);
    orders->caller_fp = NULL;
    LiveWalk live = live_refs_at(code, t->pc);
    for (live.only_refs = false; live_walk_next(&live) && live.slot < code->method->argument_count;)
        VECTOR_PUSH(
            &orders->arguments,
            (DeferredWrite){.slot = live.slot, value_keep(t, t->java_stack.fp[live.slot], live.is_ref)});
    orders->callee = code->method->descriptor;
}

/* The frame beneath may be the entry frame of a continuation. Then the engine leaves, and the caller is
 * thawed.
 */
static void pop(Thread *t, Code *code)
{
    frame_end_forget(t);
    keep_arguments(t, code, orders_of(t));
    end_order(t, DEPARTURE_POPPED);
    frame_pop(code, &t->pc, &t->java_stack.fp);
    t->pc += !code_at(t->pc)->method;
}

void departure_leave(Thread *t, uint32_t bci, bool has_ended)
{
    Code *code = code_at(t->pc);
    exception_take(t);
    Orders *orders = orders_of(t);
    if (orders->departure == DEPARTURE_POP) {
        release_locks(t, code, bci);
        pop(t, code);
        return;
    }
    HANDLE_SCOPE(t);
    Value result = end_order(t, DEPARTURE_NONE);
    Handle object = code->method->return_type == TYPE_REF ? handle_new(t, result.ref) : NULL;
    if (!has_ended)
        frame_end_report(t, false, result);
    release_locks(t, code, bci);
    t->pc = frame_return_pc(t->java_stack.fp);
    t->java_stack.fp -= return_frame_slots(t->pc);
    if (code->method->return_type != TYPE_VOID)
        t->java_stack.fp[return_result_slot(t->pc)] = object ? (Value){*object} : result;
}

bool debug_repeats_call(const Thread *t)
{
    return orders_of(t) && orders_of(t)->departure == DEPARTURE_POPPED;
}

void departure_step_back(Thread *t)
{
    const Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    end_order(t, DEPARTURE_NONE);
    if (code->optimized)
        exit_rebuild_frames(t, exit_state_of(code, site));
    else
        t->pc = code->instructions + site->offset;
    if (orders_of(t))
        orders_of(t)->caller_fp = t->java_stack.fp;
    if (t->exception)
        unwind(t);
}

/* The call may go elsewhere this time, if a debugger has changed the receiver. So that stays as it is passed.
 */
void departure_note_progress(Thread *t, const Value *fp)
{
    Orders *orders = orders_of(t);
    if (!orders || !orders->arguments.count || orders->caller_fp != fp)
        return;
    const Method *callee = t->java_stack.fp > fp ? code_at(t->pc)->method : NULL;
    VECTOR_EACH (write, &orders->arguments)
        if (callee && callee->descriptor == orders->callee && (write->slot || callee->access & ACC_STATIC))
            t->java_stack.fp[write->slot] = value_read(write->value);
    writes_release(t, &orders->arguments);
    orders_tidy(t->watch);
}

/* Whether its top frame is inside the instruction that takes a lock, and not halted before it. */
static bool is_taking_lock(const Thread *thread)
{
    return code_site_at(code_at(thread->pc), thread->pc)->op == OP_monitor_enter && !thread_is_halted(thread);
}

/* The top frame, which must be in first-level code. As on HotSpot, it must not be waiting for a lock: the
 * debugger would wait for it to leave, with the lock's owner suspended. */
static jvmtiError find_departing(Thread *t, Subject *subject, SourceFrame *frame)
{
    JVMTI_CHECK(subject_check_still(t, subject));
    JVMTI_CHECK(source_frame_find(subject, 0, frame));
    JVMTI_REQUIRE(subject_is_on_top(subject) && !frame->state, OPAQUE_FRAME);
    JVMTI_REQUIRE(!is_taking_lock(subject->host), OPAQUE_FRAME);
    JVMTI_REQUIRE(!orders_of(subject->host) || !orders_of(subject->host)->departure, OPAQUE_FRAME);
    return JVMTI_ERROR_NONE;
}

static void give_order(const Subject *subject, Departure departure, uint32_t height, KeptValue result)
{
    Orders *orders = orders_open(subject_watch(subject));
    orders->departure = departure;
    orders->departure_height = height;
    orders->result = result;
    subject_refresh(subject);
    thread_alert(subject->host);
}

/* Whether the VM itself has called the top frame, as it does a class's initialiser. */
static bool is_called_from_c(const Thread *thread)
{
    const uint8_t *pc = thread->pc;
    Value *fp = thread->java_stack.fp;
    frame_pop(code_at(pc), &pc, &fp);
    bool is_thawed = thread->mount && fp == thread->mount->entry &&
                     frozen_top(frozen_chunk(*thread->mount->continuation)).words;
    return !code_at(pc)->method && !is_thawed;
}

JVMTI_FUNCTION(PopFrame, jthread thread)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_pop_frame);
    HOLD_SUBJECT(subject, thread, HOLD_TO_CHANGE);
    SourceFrame frame, caller;
    JVMTI_CHECK(find_departing(t, &subject, &frame) ?: source_frame_find(&subject, 1, &caller));
    JVMTI_REQUIRE(!is_called_from_c(subject.host), OPAQUE_FRAME);
    give_order(&subject, DEPARTURE_POP, frame.height, (KeptValue){0});
    return JVMTI_ERROR_NONE;
}

static int32_t narrowed(int32_t value, BasicType type)
{
    return type == TYPE_BOOLEAN ? value & 1
           : type == TYPE_BYTE  ? (int8_t)value
           : type == TYPE_CHAR  ? (uint16_t)value
           : type == TYPE_SHORT ? (int16_t)value
                                : value;
}

static const char *result_descriptor(const Method *method)
{
    const char *p = method->descriptor->text + 1;
    while (*p != ')')
        p = descriptor_skip(p);
    return p + 1;
}

/* A reference travels as a jobject in the value's `bits`. */
static jvmtiError force_return(jvmtiEnv *env, jthread thread, BasicType kind, Value value)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_force_early_return);
    HOLD_SUBJECT(subject, thread, HOLD_TO_CHANGE);
    SourceFrame frame;
    JVMTI_CHECK(find_departing(t, &subject, &frame));
    const char *descriptor = result_descriptor(frame.walk.method);
    JVMTI_REQUIRE(descriptor_kind(descriptor) == kind, TYPE_MISMATCH);
    if (kind == TYPE_REF) {
        value = (Value){jni_ref(t, (jobject)(uintptr_t)value.bits)};
        JVMTI_REQUIRE(object_fits(value.ref, descriptor), TYPE_MISMATCH);
    } else if (kind == TYPE_INT) {
        value.j = narrowed(value.i, descriptor_type(descriptor));
    }
    give_order(&subject, DEPARTURE_RETURN, frame.height, value_keep(t, value, kind == TYPE_REF));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(ForceEarlyReturnObject, jthread thread, jobject value)
{
    return force_return(env, thread, TYPE_REF, (Value){.bits = (uintptr_t)value});
}

JVMTI_FUNCTION(ForceEarlyReturnInt, jthread thread, jint value)
{
    return force_return(env, thread, TYPE_INT, (Value){.i = value});
}

JVMTI_FUNCTION(ForceEarlyReturnLong, jthread thread, jlong value)
{
    return force_return(env, thread, TYPE_LONG, (Value){.j = value});
}

JVMTI_FUNCTION(ForceEarlyReturnFloat, jthread thread, jfloat value)
{
    return force_return(env, thread, TYPE_FLOAT, (Value){.j = (Value){.f = value}.i});
}

JVMTI_FUNCTION(ForceEarlyReturnDouble, jthread thread, jdouble value)
{
    return force_return(env, thread, TYPE_DOUBLE, (Value){.d = value});
}

JVMTI_FUNCTION(ForceEarlyReturnVoid, jthread thread)
{
    return force_return(env, thread, TYPE_VOID, (Value){0});
}
