/* JVMTI: local variables. Under a debugger every local that has been assigned is live, so first-level code
 * has it in its slot, and optimised code in its exit states. */
#include <stdlib.h>

#include "gc/barrier.h"
#include "runtime/classes/code_tables.h"
#include "runtime/frames/live_slots.h"
#include "vm/code/optimized.h"
#include "vm/code/upcalls.h"
#include "vm/debug/frame.h"
#include "vm/debug/orders.h"
#include "vm/decode/value_places.h"
#include "vm/tier/installed.h"

/* A local of one frame, as one kind of value. */
typedef struct {
    SourceFrame frame;
    bool is_ref;
    uint32_t slot;            /* In first-level code. */
    const StateValue *source; /* In optimised code. */
    const char *descriptor;   /* Null if the method declares no types. */
} Local;

static bool is_live(const StackWalk *walk, uint32_t slot)
{
    LiveWalk live = live_refs_at(code_at(walk->frame_pc), walk->frame_pc);
    return slot_is_live(live.liveness, live.set, slot);
}

/* Sets `slot` and `source`. False unless the local holds a value of that kind. */
static bool locate(Local *local, uint32_t index, bool is_ref)
{
    const ExitState *state = local->frame.state;
    local->is_ref = is_ref;
    local->slot = decoder_slot_of_local(local->frame.walk.method, index, is_ref);
    local->source = NULL;
    for (uint32_t i = 0; state && i < state->count; i++)
        if (state->values[i].to == local->slot)
            local->source = &state->values[i];
    return state ? local->source != NULL
                 : local->slot != PLACE_NO_SLOT && is_live(&local->frame.walk, local->slot);
}

static const char *declared_type(const Method *method, uint32_t index, jlocation bci)
{
    const char *found = NULL;
    for (TableWalk walk = table_walk_begin(method, LOCAL_TABLE, LOCAL_ENTRY_BYTES); table_walk_next(&walk);) {
        LocalVariable variable = local_variable_at(method, walk.entry);
        /* As on HotSpot, a variable can still be read just where its scope ends. */
        if (variable.index == index && bci >= variable.start &&
            bci < variable.start + variable.length + (found == NULL))
            found = variable.descriptor->text;
    }
    return found;
}

static jvmtiError find_local(Subject *subject, jint depth, jint index, BasicType kind, Local *local)
{
    JVMTI_CHECK(source_frame_find(subject, depth, &local->frame));
    const Method *method = local->frame.walk.method;
    JVMTI_REQUIRE(index >= 0 && index < method_body(method).max_locals, INVALID_SLOT);
    local->descriptor =
        declared_type(method, (uint32_t)index, frame_location(subject->host, &local->frame.walk));
    JVMTI_REQUIRE(local->descriptor || !method_has_local_table(method), INVALID_SLOT);
    JVMTI_REQUIRE(!local->descriptor || descriptor_kind(local->descriptor) == kind, TYPE_MISMATCH);
    if (locate(local, (uint32_t)index, kind == TYPE_REF))
        return JVMTI_ERROR_NONE;
    return locate(local, (uint32_t)index, kind != TYPE_REF) ? JVMTI_ERROR_TYPE_MISMATCH
                                                            : JVMTI_ERROR_INVALID_SLOT;
}

static DeferredWrite *find_write(const Subject *subject, const Local *local)
{
    const Watch *watch = watch_find(subject->object);
    for (uint32_t i = 0; watch && watch->orders && i < watch->orders->locals.count; i++) {
        DeferredWrite *write = &watch->orders->locals.items[i];
        if (write->height == local->frame.height && write->slot == local->slot)
            return write;
    }
    return NULL;
}

static jvmtiError read_local(const Subject *subject, const Local *local, Value *value)
{
    const DeferredWrite *write = find_write(subject, local);
    const StateValue *source = local->source;
    JVMTI_REQUIRE(!source || source->source != SOURCE_OBJECT, OPAQUE_FRAME);
    if (write)
        *value = value_read(write->value);
    else if (source && source->source == SOURCE_CONSTANT)
        value->bits = source->bits;
    else if (source && source->source == SOURCE_CONSTANT_REF)
        value->ref = gc_load((RefSlot *)source->bits);
    else
        *value =
            stack_walk_slot(&local->frame.walk, source ? (uint32_t)source->bits : local->slot, local->is_ref);
    return JVMTI_ERROR_NONE;
}

/* `result` is of the C type that goes with `kind`. */
static jvmtiError get_local(jvmtiEnv *env, jthread thread, jint depth, jint index, BasicType kind,
                            void *result)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_access_local_variables);
    JVMTI_REQUIRE(result, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    Local local;
    Value value;
    JVMTI_CHECK(find_local(&subject, depth, index, kind, &local) ?: read_local(&subject, &local, &value));
    if (kind == TYPE_REF)
        *(jobject *)result = jni_local(t, value.ref);
    else
        memcpy(result, &value, (size_t)1 << type_size_shift(kind));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetLocalInstance, jthread thread, jint depth, jobject *result)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_access_local_variables);
    JVMTI_REQUIRE(result, NULL_POINTER);
    HOLD_SUBJECT(subject, thread, HOLD_TO_READ);
    Local local;
    const StackWalk *walk = &local.frame.walk;
    JVMTI_CHECK(subject_find_frame(&subject, depth, &local.frame.walk));
    JVMTI_REQUIRE(!(walk->method->access & ACC_STATIC), INVALID_SLOT);
    Value value;
    if (walk->method->access & ACC_NATIVE && !walk->scope) {
        value = stack_walk_slot(walk, 0, true);
    } else {
        JVMTI_CHECK(source_frame_find(&subject, depth, &local.frame));
        JVMTI_REQUIRE(locate(&local, 0, true), INVALID_SLOT);
        JVMTI_CHECK(read_local(&subject, &local, &value));
    }
    *result = jni_local(t, value.ref);
    return JVMTI_ERROR_NONE;
}

/* Optimised code may have folded the old value into anything, so the frame exits when its instruction is
 * over, and gets the value then. */
static jvmtiError defer_write(Thread *t, const Subject *subject, const Local *local, Value value)
{
    const uint8_t *pc = local->frame.walk.frame_pc;
    Op op = code_site_at(code_at(pc), pc)->op;
    JVMTI_REQUIRE(op_has(op, OP_CALL) || op == OP_monitor_enter, OPAQUE_FRAME);
    DeferredWrite *earlier = find_write(subject, local);
    DeferredWrite write = {local->frame.height, local->slot, value_keep(t, value, local->is_ref)};
    if (earlier) {
        value_release(t, &earlier->value);
        *earlier = write;
    } else {
        VECTOR_PUSH(&orders_open(subject_watch(subject))->locals, write);
    }
    subject_refresh(subject);
    tier_drop_made_of(code_at(pc)->optimized->source);
    return JVMTI_ERROR_NONE;
}

void debug_frames_rebuilt(Thread *t)
{
    Orders *orders = orders_of(t);
    if (likely(!orders || !orders->locals.count))
        return;
    uint32_t height = frame_height(t);
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk); height--)
        for (uint32_t i = orders->locals.count; !walk.scope && i-- > 0;) {
            DeferredWrite *write = &orders->locals.items[i];
            if (write->height != height)
                continue;
            bool is_ref = write->value.root;
            stack_walk_set_slot(t, &walk, write->slot, is_ref, value_release(t, &write->value));
            *write = orders->locals.items[--orders->locals.count];
        }
    orders_tidy(t->watch);
}

/* A reference travels as a jobject in the value's `bits`. */
static jvmtiError set_local(jvmtiEnv *env, jthread thread, jint depth, jint index, BasicType kind,
                            Value value)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_access_local_variables);
    HOLD_SUBJECT(subject, thread, HOLD_EVERYONE);
    JVMTI_CHECK(subject_check_still(t, &subject));
    Local local;
    JVMTI_CHECK(find_local(&subject, depth, index, kind, &local));
    if (kind == TYPE_REF) {
        value = (Value){jni_ref(t, (jobject)(uintptr_t)value.bits)};
        JVMTI_REQUIRE(!local.descriptor || object_fits(value.ref, local.descriptor), TYPE_MISMATCH);
    }
    if (local.frame.state)
        return defer_write(t, &subject, &local, value);
    stack_walk_set_slot(t, &local.frame.walk, local.slot, local.is_ref, value);
    return JVMTI_ERROR_NONE;
}

#define DEFINE_ACCESSORS(Name, Type, kind, as_value)                                     \
    JVMTI_FUNCTION(GetLocal##Name, jthread thread, jint depth, jint index, Type *result) \
    {                                                                                    \
        return get_local(env, thread, depth, index, kind, result);                       \
    }                                                                                    \
    JVMTI_FUNCTION(SetLocal##Name, jthread thread, jint depth, jint index, Type value)   \
    {                                                                                    \
        return set_local(env, thread, depth, index, kind, (Value){as_value});            \
    }

DEFINE_ACCESSORS(Object, jobject, TYPE_REF, .bits = (uintptr_t)value)
DEFINE_ACCESSORS(Int, jint, TYPE_INT, .j = value)
DEFINE_ACCESSORS(Long, jlong, TYPE_LONG, .j = value)
DEFINE_ACCESSORS(Float, jfloat, TYPE_FLOAT, .j = (Value){.f = value}.i)
DEFINE_ACCESSORS(Double, jdouble, TYPE_DOUBLE, .d = value)
