/* Inline caches and profiles hold their classes weakly. They forget lingering classes as well as dead ones,
 * or the optimiser would keep making new code that lets those linger. */
#include "vm/tier/clean_calls.h"

#include "runtime/objects/mirror.h"
#include "runtime/upcalls.h"
#include "vm/code/call_tables.h"
#include "vm/code/instruction.h"

static bool is_forgotten(uint32_t id)
{
    return class_fate(class_from_id(id)) != GC_FATE_LIVE;
}

/* The count of other receivers starts again too, since those were likely of the same kind. */
static void clean_profile(CallProfile *profile)
{
    unsigned kept = 0, seen = 0;
    for (; seen < CALL_PROFILE_CLASSES && profile->classes[seen]; seen++) {
        if (is_forgotten(profile->classes[seen]))
            continue;
        profile->classes[kept] = profile->classes[seen];
        profile->counts[kept++] = profile->counts[seen];
    }
    for (; kept < seen; kept++)
        profile->classes[kept] = profile->counts[kept] = profile->counts[CALL_PROFILE_CLASSES] = 0;
}

/* The target of a cache is the code of the method that its class selected. */
static void repoint_call(const Code *code, const Site *site)
{
    uint32_t target = (uint32_t)site_immediate(code, site, IMMEDIATE_target);
    if (!target || op_base(site->op) == OP_call_profiled_0)
        return;
    const Method *callee = site_immediate(code, site, IMMEDIATE_cached)
                               ? method_current(code_at(method_area_at(target))->method)
                               : method_area_at((uint32_t)site_immediate(code, site, IMMEDIATE_method));
    if (method_entry(callee) != target)
        instruction_patch(code->instructions + site->offset, site->op, IMMEDIATE_target,
                          method_entry(callee));
}

/* A call that is not resolved has a target while its class is being initialised. An empty cache has none. */
static void clean_call(const Code *code, const Site *site)
{
    Instruction call = instruction_read(code, site);
    const uint8_t *pc = code->instructions + site->offset;
    uint32_t cached = (uint32_t)IMMEDIATE(&call, cached);
    if (op_base(call.op) == OP_call_profiled_0) {
        clean_profile(method_area_at(cached));
    } else if (cached && op_base(call.op) == OP_call_cached_0 && is_forgotten(cached)) {
        instruction_patch(pc, call.op, IMMEDIATE_cached, 0);
        instruction_patch(pc, call.op, IMMEDIATE_target, 0);
    } else {
        repoint_call(code, site);
    }
}

void repoint_calls(Code *code)
{
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++)
        if (op_has(site->op, OP_CALL))
            repoint_call(code, site);
}

void clean_calls(Code *code)
{
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++)
        if (op_has(site->op, OP_CALL))
            clean_call(code, site);
}

void engine_clean_class(Class *class)
{
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->code)
            clean_calls(method->code);
}
