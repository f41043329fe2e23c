/* What flows forward is the opposite: the slots that hold nothing on some path. */
#include "vm/decode/held_locals.h"

#include <stdlib.h>

#include "vm/code/passes.h"
#include "vm/decode/set_flow.h"
#include "vm/decode/state.h"

typedef struct {
    LiveSets *sets;
    MethodBody body;
    uint32_t *local_slots; /* As in Decoder. */
    uint32_t *owners;      /* For each slot: its index in `local_slots` plus 1, or 0 if it is no local's. */
} Locals;

/* An instruction that writes a local has the bci of the store, or of the bytecode whose result goes there. */
static bool stores_two_locals(const Locals *locals, uint32_t bci)
{
    const MethodBody *body = &locals->body;
    for (; bci < body->length; bci += bytecode_length(body->bytecode, bci, body->length)) {
        LocalAccess access;
        if (bytecode_local_access(body->bytecode + bci, &access) && access.opcode > BC_ALOAD)
            return access.opcode == BC_LSTORE || access.opcode == BC_DSTORE;
    }
    return false;
}

/* What a set says of a slot that holds that kind. A primitive is held only for a debugger. */
static LiveSet held_state(bool is_ref)
{
    return is_ref ? SLOT_LIVE_REF : passes.debuggable ? SLOT_LIVE : SLOT_DEAD;
}

static LiveSet add_local(const Locals *locals, LiveSet set, uint32_t local, bool is_ref)
{
    uint32_t slot_plus_one = local < locals->body.max_locals ? locals->local_slots[2 * local + is_ref] : 0;
    return slot_plus_one ? live_set_add(locals->sets, set, slot_plus_one - 1, held_state(is_ref)) : set;
}

static LiveSet empty_after(const Locals *locals, const Code *code, const Site *site, LiveSet empty)
{
    Instruction instruction = instruction_read(code, site);
    uint32_t owner = op_infos[instruction.op].out_offset ? locals->owners[instruction.out] : 0;
    if (!owner)
        return empty;
    uint32_t local = (owner - 1) / 2;
    bool is_ref = (owner - 1) % 2;
    empty = add_local(locals, live_set_remove(locals->sets, empty, instruction.out), local, !is_ref);
    if (is_ref)
        return empty;
    LiveSet with_next = add_local(locals, add_local(locals, empty, local + 1, true), local + 1, false);
    return with_next != empty && stores_two_locals(locals, site->bci) ? with_next : empty;
}

LiveSet *held_locals_find(const Code *code, LiveSets *sets)
{
    AUTO_FREE uint32_t *local_slots = decoder_local_slots(code->method);
    AUTO_FREE uint32_t *owners = xcalloc(code->frame_slots, sizeof *owners);
    Locals locals = {sets, method_body(code->method), local_slots, owners};
    LiveSet all = 0, empty_at_entry = 0;
    for (uint32_t i = 0; i < 2 * (uint32_t)locals.body.max_locals; i++) {
        if (!local_slots[i])
            continue;
        uint32_t slot = local_slots[i] - 1;
        owners[slot] = i + 1;
        all = live_set_add(sets, all, slot, held_state(i % 2));
        if (slot >= code->method->argument_count)
            empty_at_entry = live_set_add(sets, empty_at_entry, slot, held_state(i % 2));
    }
    LiveSet *held = xcalloc(code->site_count, sizeof *held);
    SetFlow flow = set_flow_begin(code, sets, FLOW_FORWARD);
    set_flow_offer(&flow, 0, empty_at_entry);
    for (uint32_t index; set_flow_next(&flow, &index);) {
        const Site *site = &code->sites[index];
        LiveSet empty = set_flow_incoming(&flow, index);
        /* No instruction that leaves by an edge has written a result. */
        set_flow_offer_along_edges(&flow, index, empty);
        if (!op_has(site->op, OP_ENDS) && index + 1 < code->site_count)
            set_flow_offer(&flow, index + 1, empty_after(&locals, code, site, empty));
    }
    for (uint32_t i = 0; i < code->site_count; i++)
        held[i] = live_set_difference(sets, all, set_flow_incoming(&flow, i));
    set_flow_end(&flow);
    return held;
}
