#include "vm/run/link_sites.h"

#include <pthread.h>

#include "loader/link/initialize.h"
#include "loader/link/resolve.h"
#include "loader/load/array_classes.h"
#include "loader/load/by_name.h"
#include "loader/parse/member_use.h"
#include "loader/parse/resolved.h"
#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"
#include "vm/code/instruction.h"
#include "vm/code/kinds.h"
#include "vm/code/passes.h"
#include "vm/code/patch.h"
#include "vm/code/select.h"
#include "vm/code/sequence.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"
#include "vm/run/call.h"

/* The instruction being resolved, and what it comes to. */
typedef struct {
    Code *code;
    Site *site;
    Class *holder; /* The version that the code is of. */
    const uint8_t *pc;
    uint8_t bytecode;
    uint32_t index;
    Instruction instruction;
    bool early;       /* No thread is at it: see link_site_early. */
    bool provisional; /* It must be resolved again the next time. */
} Linking;

static RefSlot no_appendix;

static Linking linking_at(const uint8_t *pc)
{
    Code *code = code_at(pc);
    Site *site = code_site_at(code, pc);
    return (Linking){.code = code,
                     .site = site,
                     .holder = method_version(code->method),
                     .pc = pc,
                     .bytecode = method_body(code->method).bytecode[site->bci],
                     .index = site_pool_index(code, site),
                     .instruction = instruction_read(code, site)};
}

static Value input_value(const Thread *t, const Linking *l, unsigned index)
{
    return t->java_stack.fp[instruction_inputs(&l->instruction)[index].slot];
}

/* Another thread must still wait for a class that this one is initialising. A static method of that class is
 * an exception: whoever runs it has passed the check already. */
static bool need_initialized(Thread *t, Linking *l, Class *class)
{
    if (!class_is_initialized(class) && (l->early || !class_initialize(t, class)))
        return false;
    l->provisional = !class_is_initialized(class) &&
                     !(class == l->code->method->holder && l->code->method->access & ACC_STATIC);
    return true;
}

static bool link_field(Thread *t, Linking *l)
{
    static const MemberUse uses[] = {USE_GET_STATIC, USE_PUT_STATIC, USE_GET_FIELD, USE_PUT_FIELD};
    MemberUse use = uses[l->bytecode - BC_GETSTATIC];
    Field *field = resolve_field(t, l->code->method, l->index, use);
    if (!field)
        return false;
    bool is_static = field->access & ACC_STATIC, holds_constant = op_infos[l->instruction.op].general_form;
    if (is_static && !need_initialized(t, l, field->holder))
        return false;
    /* Closing a shared scope relies on each access reading the state afresh, so no pass may reuse that load.
     */
    bool is_volatile = field->access & ACC_VOLATILE || release_is_scope_state(field);
    Op op = op_for_field(is_static, is_volatile, use >= USE_PUT_FIELD, width_of(field->type));
    if (use == USE_GET_FIELD && library_is_referent(field))
        op = OP_get_field_weak;
    l->instruction.op = holds_constant ? op_infos[op].constant_form : op;
    if (is_static) {
        IMMEDIATE(&l->instruction, address) =
            (int64_t)(uintptr_t)object_at(field->holder->mirror, field->offset);
        IMMEDIATE(&l->instruction, id) = class_id(field->holder);
    } else {
        IMMEDIATE(&l->instruction, offset) = field->offset;
    }
    return true;
}

static bool link_loadable(Thread *t, Linking *l)
{
    LinkedConstant constant = {0};
    switch (pool_tag(l->holder, l->index)) {
    case POOL_CLASS: {
        Class *class = resolve_class(t, l->holder, l->index);
        IMMEDIATE(&l->instruction, mirror) = class ? class->mirror : 0;
        return class;
    }
    case POOL_STRING:
        constant.slot = resolve_string(t, l->holder, l->index);
        if (!constant.slot)
            return false;
        break;
    default:
        if (!link_constant(t, l->holder, l->index, &constant))
            return false;
    }
    if (constant.slot)
        IMMEDIATE(&l->instruction, slot) = (int64_t)(uintptr_t)constant.slot;
    else
        IMMEDIATE(&l->instruction, value) =
            l->bytecode == BC_LDC2_W ? constant.primitive.j : constant.primitive.i;
    return true;
}

static bool link_allocation(Thread *t, Linking *l)
{
    static const BasicType array_types[] = {[4] = TYPE_BOOLEAN, TYPE_CHAR,  TYPE_FLOAT, TYPE_DOUBLE,
                                            TYPE_BYTE,          TYPE_SHORT, TYPE_INT,   TYPE_LONG};
    Class *class = l->bytecode == BC_NEWARRAY ? class_primitive(array_types[l->index])
                                              : resolve_class(t, l->holder, l->index);
    if (!class)
        return false;
    if (l->bytecode == BC_NEW) {
        IMMEDIATE(&l->instruction, id) = class_id(class);
        IMMEDIATE(&l->instruction, words) = class->layout.size_bytes / 8;
        return class_prepare_instantiation(t, class, "java/lang/InstantiationError") &&
               need_initialized(t, l, class);
    }
    if (l->bytecode == BC_MULTIANEWARRAY) {
        IMMEDIATE(&l->instruction, id) = class_id(class);
        return true;
    }
    class = class_array_of(t, class);
    if (!class)
        return false;
    IMMEDIATE(&l->instruction, shift) = class->layout.element_shift;
    IMMEDIATE(&l->instruction, id) = class_id(class);
    return true;
}

/* Null passes a cast and is no instance, whatever the class, which is then not resolved. */
static bool link_type_test(Thread *t, Linking *l)
{
    Class *class = resolve_class_if_done(l->holder, l->index);
    l->provisional = !class && !l->early && !input_value(t, l, 0).ref;
    if (l->provisional)
        return true;
    class = resolve_class(t, l->holder, l->index);
    if (!class)
        return false;
    l->instruction.op = op_of_family(op_family(l->instruction.op), test_kind_for(class));
    IMMEDIATE(&l->instruction, depth) = class->display_index;
    IMMEDIATE(&l->instruction, id) = class_id(class);
    return true;
}

static void set_call(Linking *l, Op base, uint32_t cached, const Method *resolved, const Method *target)
{
    l->instruction.op = op_with_arguments(base, l->instruction.input_count);
    IMMEDIATE(&l->instruction, cached) = cached;
    IMMEDIATE(&l->instruction, method) = method_area_offset(resolved);
    IMMEDIATE(&l->instruction, target) = target ? method_entry(target) : 0;
}

/* A site with an appendix is two instructions, the load of the appendix and the call, linked one by one. */
static bool use_call_link(Thread *t, Linking *l, Op base, CallLink link)
{
    if (l->instruction.op == OP_constant_ref) {
        IMMEDIATE(&l->instruction, slot) = (int64_t)(uintptr_t)(link.appendix ? link.appendix : &no_appendix);
        return true;
    }
    if ((l->early && link.target->holder->state < CLASS_LINKED) || !decode_method(t, link.target))
        return false;
    set_call(l, base, 0, link.target, link.target);
    return true;
}

static Method *resolve_callee(Thread *t, const Linking *l)
{
    static const MemberUse uses[] = {USE_INVOKE_VIRTUAL, USE_INVOKE_SPECIAL, USE_INVOKE_STATIC,
                                     USE_INVOKE_INTERFACE};
    return resolve_method(t, l->holder, l->index, uses[l->bytecode - BC_INVOKEVIRTUAL]);
}

/* The verifier lets any reference pass for an interface, so those calls check their receiver. */
static Method *select_checked(Thread *t, const Linking *l, Class *receiver, Method *resolved)
{
    if (l->bytecode == BC_INVOKEINTERFACE) {
        Class *named = resolve_class(t, l->holder, pool_member(l->holder, l->index).owner);
        if (!named)
            return NULL;
        if (!class_is_subtype(receiver, named)) {
            throw_new(t, "java/lang/IncompatibleClassChangeError",
                      "Class %s does not implement the requested interface %s", class_external_name(receiver),
                      class_external_name(named));
            return NULL;
        }
    }
    return call_prepare(t, receiver, resolved);
}

static bool link_dispatched_call(Thread *t, Linking *l, Method *resolved)
{
    Ref receiver = l->early ? REF_NULL : input_value(t, l, 0).ref;
    if (!receiver && !l->early)
        return throw_null_pointer(t);
    Class *class = receiver ? object_class(receiver) : NULL;
    /* The class library's own calls of Object's methods need no check, and so may use the vtable. */
    if (l->bytecode == BC_INVOKEINTERFACE && !(resolved->access & ACC_PRIVATE) &&
        (class_is_interface(resolved->holder) || !(l->holder->flags & CLASS_TRUSTED))) {
        Class *named = resolve_class(t, l->holder, pool_member(l->holder, l->index).owner);
        if (!named || (named != resolved->holder && !(resolved = call_inherited(t, named, resolved))))
            return false;
    }
    if (!class) {
        set_call(l, OP_call_cached_0, 0, resolved, NULL);
        return true;
    }
    Method *selected = select_checked(t, l, class, resolved);
    if (selected)
        set_call(l, OP_call_cached_0, class_id(class), resolved, selected);
    return selected;
}

static bool link_call(Thread *t, Linking *l)
{
    CallLink link = {0};
    if (l->bytecode == BC_INVOKEDYNAMIC)
        return link_call_site(t, l->code->method, l->site->bci, l->index, &link) &&
               use_call_link(t, l, OP_call_static_0, link);
    Method *resolved = resolve_callee(t, l);
    if (!resolved)
        return false;
    Linker linker = resolved->flags & METHOD_POLYMORPHIC ? library_linker_named(resolved->name) : LINKER_NONE;
    if (linker != LINKER_NONE && linker != LINKER_TO_NATIVE) {
        library_prepare_linkers();
        set_call(l, linker == LINKER_INVOKE_BASIC ? OP_call_handle_0 : OP_call_member_0, linker, resolved,
                 NULL);
        return true;
    }
    if (resolved->flags & METHOD_POLYMORPHIC)
        return link_polymorphic(t, l->holder, l->index, resolved, &link) &&
               use_call_link(t, l, linker == LINKER_TO_NATIVE ? OP_call_static_0 : OP_call_direct_0, link);
    if (l->instruction.op == OP_constant_ref)
        return use_call_link(t, l, OP_NONE, link);

    link.target = resolved;
    if (l->bytecode == BC_INVOKESTATIC)
        return need_initialized(t, l, resolved->holder) && use_call_link(t, l, OP_call_static_0, link);
    if (l->bytecode == BC_INVOKESPECIAL ||
        (l->bytecode == BC_INVOKEVIRTUAL && !method_can_be_overridden(resolved) &&
         !(resolved->access & ACC_ABSTRACT)))
        return use_call_link(t, l, OP_call_direct_0, link);
    return link_dispatched_call(t, l, resolved);
}

static bool link_by_bytecode(Thread *t, Linking *l)
{
    switch (l->bytecode) {
    case BC_LDC ... BC_LDC2_W:
        return link_loadable(t, l);
    case BC_GETSTATIC ... BC_PUTFIELD:
        return link_field(t, l);
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return link_call(t, l);
    case BC_CHECKCAST:
    case BC_INSTANCEOF:
        return link_type_test(t, l);
    default:
        return link_allocation(t, l);
    }
}

static void publish_locked(const Linking *l, Op op)
{
    atomic_store_explicit(&l->site->op, op, memory_order_release);
    site_publish_locked(l->pc, op);
}

/* Returns the Op that the site has now: another thread may have been first. */
static Op patch(const Linking *l)
{
    Op op = l->instruction.op;
    pthread_mutex_lock(&patch_lock);
    if (site_is_resolved(l->code, l->site)) {
        op = l->site->op;
    } else {
        for (unsigned i = 0; i < op_infos[op].immediate_count; i++)
            instruction_set_immediate(l->pc, op, i, l->instruction.immediates[i]);
        if (l->provisional)
            l->site->op = op;
        else
            publish_locked(l, op);
    }
    pthread_mutex_unlock(&patch_lock);
    return op;
}

Op link_site(Thread *t)
{
    Linking l = linking_at(t->pc);
    /* Only the initialising thread gets past such a use, so it reads operands that it wrote itself. Any other
     * call may be half patched by another thread. */
    bool may_wait = !op_has(l.instruction.op, OP_CALL) || l.bytecode == BC_INVOKESTATIC;
    Class *awaited = may_wait ? instruction_awaited_class(&l.instruction) : NULL;
    if (awaited && class_is_initializing_here(t, awaited))
        return l.instruction.op;
    if (!link_by_bytecode(t, &l))
        return OP_NONE;
    Op op = patch(&l);
    return unlikely(passes.debuggable) && debug_divert_after_linking(t) ? OP_attend : op;
}

/* Spares the site's loader a question whose answer is certain. */
static bool anticipate_class(Thread *t, const Linking *l, uint32_t index)
{
    return loader_initiate_certain(t, l->holder->loader, pool_class_name(l->holder, index));
}

/* False for the kinds of site that only Java code can link. */
static bool prepare_early_link(Thread *t, const Linking *l)
{
    if (l->bytecode == BC_NEWARRAY)
        return true;
    switch (pool_tag(l->holder, l->index)) {
    case POOL_STRING:
        return true;
    case POOL_CLASS:
        return anticipate_class(t, l, l->index);
    case POOL_FIELDREF:
    case POOL_METHODREF:
    case POOL_INTERFACE_METHODREF:
        return !library_takes_appendix(l->holder, l->index) &&
               anticipate_class(t, l, pool_member(l->holder, l->index).owner);
    default:
        return false;
    }
}

void link_site_early(Thread *t, Code *code, uint32_t site)
{
    Linking l = linking_at(code->instructions + code->sites[site].offset);
    l.early = true;
    if (!thread_begin_unseen(t))
        return;
    if (prepare_early_link(t, &l) && link_by_bytecode(t, &l))
        patch(&l);
    thread_end_unseen(t);
    exception_take(t);
}

/* How often the block that holds a site has run. */
static uint32_t block_count(const Code *code, const Site *site)
{
    for (; site >= code->sites; site--)
        if (op_family(site->op) == FAMILY_counter)
            return (uint32_t)site_immediate(code, site, IMMEDIATE_count);
    return 1;
}

Op link_cache_miss(Thread *t)
{
    if (options.stats)
        stats_count_cache_miss();
    Linking l = linking_at(t->pc);
    Op profiled = op_with_arguments(OP_call_profiled_0, l.instruction.input_count);
    pthread_mutex_lock(&patch_lock);
    CallProfile *profile = l.site->op == profiled ? NULL : method_area_allocate(sizeof *profile);
    if (profile) {
        profile->classes[0] = (uint32_t)IMMEDIATE(&l.instruction, cached);
        profile->counts[0] = profile->classes[0] ? block_count(l.code, l.site) : 0;
        /* A thread that still runs this as a cache finds no class id here, and so misses. */
        atomic_thread_fence(memory_order_release);
        instruction_patch(l.pc, profiled, IMMEDIATE_cached, method_area_offset(profile));
        publish_locked(&l, profiled);
        /* The cache may be the last part of a fused handler. */
        if (l.code->selected)
            select_handlers(l.code);
    }
    bool done = l.site->op == profiled;
    pthread_mutex_unlock(&patch_lock);
    if (!done)
        throw_out_of_memory(t, "Metaspace");
    return profiled;
}

bool link_new_receiver(Thread *t, Class *class)
{
    Linking l = linking_at(t->pc);
    if (!select_checked(t, &l, class, method_area_at((uint32_t)IMMEDIATE(&l.instruction, method))))
        return false;
    CallProfile *profile = method_area_at((uint32_t)IMMEDIATE(&l.instruction, cached));
    for (unsigned i = 0; i < CALL_PROFILE_CLASSES; i++) {
        uint32_t seen = 0;
        if (atomic_compare_exchange_strong(&profile->classes[i], &seen, class_id(class)) ||
            seen == class_id(class))
            break;
    }
    return true;
}
