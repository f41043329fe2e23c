#include "vm/debug/traps.h"

#include <stdlib.h>

#include "gc/gc.h"
#include "loader/link/resolve.h"
#include "loader/registry/records.h"
#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/exception.h"
#include "runtime/threads/thread_list.h"
#include "vm/code/patch.h"
#include "vm/code/points.h"
#include "vm/debug/arming.h"
#include "vm/debug/intrinsic_reach.h"
#include "vm/jvmti/events.h"
#include "vm/native/upcalls.h"

typedef struct {
    const Environment *environment;
    jvmtiEvent event;
    const void *member; /* A Method for a breakpoint, and else a Field. */
    uint32_t bci;
    RefSlot *mirror; /* A root. */
} Trap;

static VECTOR(Trap) traps;

static Trap *find(Trap like)
{
    VECTOR_EACH (trap, &traps)
        if (trap->environment == like.environment && trap->event == like.event &&
            trap->member == like.member && trap->bci == like.bci)
            return trap;
    return NULL;
}

/* A frame that began before a redefinition stops at the new method's breakpoints, if that does the same.
 * The code of a version that is yet to be installed has none. */
static const Method *breakpoint_method(const Code *code)
{
    const Method *method = code->method;
    return method->flags & METHOD_OBSOLETE || method->code != code ? method : method_current(method);
}

/* The event for a site that reads or writes a field, and 0 for any other. */
static jvmtiEvent field_event_at(const Code *code, const Site *site)
{
    const OpInfo *info = &op_infos[site->op];
    bool names_field =
        info->memory == MEMORY_FIELD || info->memory == MEMORY_STATIC || site->op == OP_get_field_weak;
    if (!names_field || !code->points->count || site->offset < code->points->items[0].offset)
        return 0;
    uint8_t opcode = method_body(code->method).bytecode[site->bci];
    return opcode == BC_GETFIELD || opcode == BC_GETSTATIC   ? JVMTI_EVENT_FIELD_ACCESS
           : opcode == BC_PUTFIELD || opcode == BC_PUTSTATIC ? JVMTI_EVENT_FIELD_MODIFICATION
                                                             : 0;
}

/* Which field a site means is known only once it is resolved, so any of that name and type counts. */
static void mark_field_uses(const Code *code, const Trap *trap, bool *marks)
{
    const Field *field = trap->member;
    for (uint32_t i = 0; i < code->site_count; i++) {
        if (field_event_at(code, &code->sites[i]) != trap->event)
            continue;
        PoolMember named = pool_member(method_version(code->method), site_pool_index(code, &code->sites[i]));
        marks[i] |= named.name == field->name && named.descriptor == field->descriptor;
    }
}

static void mark_offset(const Code *code, uint32_t offset, bool *marks)
{
    marks[code_site_at(code, code->instructions + offset) - code->sites] = true;
}

static void mark_bytecode(const Code *code, uint32_t bci, bool *marks)
{
    const Points *points = code->points;
    for (const Point *point = points->items; point < points->items + points->count; point++)
        if (point->bci == bci)
            mark_offset(code, point->offset, marks);
}

static bool lies_beneath_intrinsic(const Code *code, const Trap *trap)
{
    const Method *method = trap->member;
    const Field *field = trap->member;
    return trap->event == JVMTI_EVENT_BREAKPOINT
               ? intrinsic_reaches(code->method, method->holder, method->name, method->descriptor)
               : intrinsic_reaches(code->method, field->holder, field->name, field->descriptor);
}

void traps_mark_sites(const Code *code, bool *marks)
{
    uint32_t intrinsic_offset = code->points->intrinsic_offset;
    VECTOR_EACH (trap, &traps) {
        if (intrinsic_offset != NO_OFFSET && lies_beneath_intrinsic(code, trap))
            mark_offset(code, intrinsic_offset, marks);
        if (trap->event != JVMTI_EVENT_BREAKPOINT)
            mark_field_uses(code, trap, marks);
        else if (trap->member == breakpoint_method(code))
            mark_bytecode(code, trap->bci, marks);
    }
}

bool traps_report_breakpoint(Thread *t, uint32_t bci)
{
    bool reported = false;
    FOR_EACH_ENVIRONMENT (environment) {
        const Method *method = breakpoint_method(code_at(t->pc));
        if (!find((Trap){environment, JVMTI_EVENT_BREAKPOINT, method, bci}) ||
            !event_is_wanted(t, JVMTI_EVENT_BREAKPOINT))
            continue;
        POST_EVENT_TO(environment, t, JVMTI_EVENT_BREAKPOINT, Breakpoint, (jmethodID)method, bci);
        reported = true;
    }
    return reported;
}

/* The value that a store is about to write. A narrow one is the start of its int. */
static jvalue stored_value(Thread *t, const Instruction *store, const Field *field)
{
    const OpInfo *info = &op_infos[store->op];
    Value value = info->general_form ? (Value){.j = store->immediates[info->immediate_count - 1]}
                                     : t->java_stack.fp[store->fixed_inputs[store->input_count - 1].slot];
    return field->type == TYPE_REF ? (jvalue){.l = event_lend(t, value.ref)} : (jvalue){.j = value.j};
}

static const Field *resolved_field(Thread *t, const Code *code, const Site *site)
{
    static const MemberUse uses[] = {USE_GET_STATIC, USE_PUT_STATIC, USE_GET_FIELD, USE_PUT_FIELD};
    MemberUse use = uses[method_body(code->method).bytecode[site->bci] - BC_GETSTATIC];
    const Field *field = resolve_field(t, code->method, site_pool_index(code, site), use);
    exception_take(t);
    return field;
}

/* `object` is ignored for a static field, and `value` for an access. */
static void post_field_event(Thread *t, jvmtiEvent event, const Field *field, jobject object, jvalue value)
{
    StackWalk top = stack_walk_begin(t);
    bool is_static = field->access & ACC_STATIC;
    if (!stack_walk_next(&top) || !(object || is_static))
        return;
    HANDLE_SCOPE(t);
    jclass holder = event_lend(t, field->holder->mirror);
    object = is_static ? NULL : object;
    FOR_EACH_ENVIRONMENT (environment) {
        if (!find((Trap){environment, event, field}))
            continue;
        jmethodID method = jvmti_frame_method(t, top.method);
        if (event == JVMTI_EVENT_FIELD_ACCESS)
            POST_EVENT_TO(environment, t, event, FieldAccess, method, top.bci, holder, object,
                          (jfieldID)field);
        else
            POST_EVENT_TO(environment, t, event, FieldModification, method, top.bci, holder, object,
                          (jfieldID)field, (char)field->type, value);
    }
}

void traps_report_field(Thread *t)
{
    const Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    jvmtiEvent event = field_event_at(code, site);
    const Field *field = event && event_is_wanted(t, event) ? resolved_field(t, code, site) : NULL;
    if (!field)
        return;
    HANDLE_SCOPE(t);
    Instruction access = instruction_read(code, site);
    Ref object = field->access & ACC_STATIC ? REF_NULL : t->java_stack.fp[access.fixed_inputs[0].slot].ref;
    post_field_event(t, event, field, event_lend(t, object),
                     event == JVMTI_EVENT_FIELD_ACCESS ? (jvalue){0} : stored_value(t, &access, field));
}

void traps_report_jni_field(Thread *t, const Field *field, jobject target, const jvalue *stored)
{
    jvmtiEvent event = stored ? JVMTI_EVENT_FIELD_MODIFICATION : JVMTI_EVENT_FIELD_ACCESS;
    bool is_watched = false;
    VECTOR_EACH (trap, &traps)
        is_watched |= trap->member == field && trap->event == event;
    if (is_watched && event_is_wanted(t, event))
        post_field_event(t, event, field, target, stored ? *stored : (jvalue){0});
}

/* After it is set or removed. An intrinsic of any class may stand for a call of the JDK's own methods. */
static void update_arming(Trap trap)
{
    const Method *method = trap.member;
    if (trap.event == JVMTI_EVENT_BREAKPOINT && method->holder->loader->kind > LOADER_PLATFORM)
        arming_update_method(method);
    else
        arming_update_all();
}

static void remove_trap(Thread *t, Trap *trap)
{
    gc_root_free(&t->mutator, trap->mirror);
    *trap = traps.items[--traps.count];
}

void debug_class_redefined(Thread *t, const Class *class)
{
    for (uint32_t i = traps.count; i-- > 0;) {
        Trap trap = traps.items[i];
        if (trap.event == JVMTI_EVENT_BREAKPOINT && ((const Method *)trap.member)->holder == class) {
            remove_trap(t, &traps.items[i]);
            update_arming(trap);
        }
    }
}

static jvmtiError change_stopped(Thread *t, Trap trap, const Class *holder, bool set)
{
    Trap *present = find(trap);
    JVMTI_REQUIRE(!set || !present, DUPLICATE);
    JVMTI_REQUIRE(set || present, NOT_FOUND);
    if (set) {
        trap.mirror = gc_root_new(&t->mutator, holder->mirror);
        VECTOR_PUSH(&traps, trap);
    } else {
        remove_trap(t, present);
    }
    update_arming(trap);
    return JVMTI_ERROR_NONE;
}

static bool begins_bytecode(const Method *method, jlocation location)
{
    MethodBody body = method->code_attribute ? method_body(method) : (MethodBody){0};
    uint32_t bci = 0;
    while (bci < location && bci < body.length)
        bci += bytecode_length(body.bytecode, bci, body.length) ?: body.length;
    return bci == location && bci < body.length;
}

static jvmtiError change_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location, bool set)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_generate_breakpoint_events);
    const Method *method = (const Method *)id;
    JVMTI_REQUIRE(method, INVALID_METHODID);
    threads_stop(t);
    Trap trap = {environment_of(env), JVMTI_EVENT_BREAKPOINT, method, (uint32_t)location};
    jvmtiError error = begins_bytecode(method, location) ? change_stopped(t, trap, method->holder, set)
                                                         : JVMTI_ERROR_INVALID_LOCATION;
    gc_world_resume(&t->mutator);
    return error;
}

JVMTI_FUNCTION(SetBreakpoint, jmethodID method, jlocation location)
{
    return change_breakpoint(env, method, location, true);
}

JVMTI_FUNCTION(ClearBreakpoint, jmethodID method, jlocation location)
{
    return change_breakpoint(env, method, location, false);
}

static jvmtiError change_watch(jvmtiEnv *env, jvmtiEvent event, jclass class, jfieldID id, bool set)
{
    JVMTI_ENTER();
    if (event == JVMTI_EVENT_FIELD_ACCESS)
        JVMTI_NEEDS(can_generate_field_access_events);
    else
        JVMTI_NEEDS(can_generate_field_modification_events);
    JVMTI_REQUIRE(jvmti_class_of(t, class), INVALID_CLASS);
    const Field *field = (const Field *)id;
    JVMTI_REQUIRE(field, INVALID_FIELDID);
    threads_stop(t);
    jvmtiError error = change_stopped(t, (Trap){environment_of(env), event, field}, field->holder, set);
    gc_world_resume(&t->mutator);
    return error;
}

JVMTI_FUNCTION(SetFieldAccessWatch, jclass class, jfieldID field)
{
    return change_watch(env, JVMTI_EVENT_FIELD_ACCESS, class, field, true);
}

JVMTI_FUNCTION(ClearFieldAccessWatch, jclass class, jfieldID field)
{
    return change_watch(env, JVMTI_EVENT_FIELD_ACCESS, class, field, false);
}

JVMTI_FUNCTION(SetFieldModificationWatch, jclass class, jfieldID field)
{
    return change_watch(env, JVMTI_EVENT_FIELD_MODIFICATION, class, field, true);
}

JVMTI_FUNCTION(ClearFieldModificationWatch, jclass class, jfieldID field)
{
    return change_watch(env, JVMTI_EVENT_FIELD_MODIFICATION, class, field, false);
}
