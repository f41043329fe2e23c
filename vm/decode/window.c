/* For a method whose locals and stack together need more slots than an instruction can name. Only the top of
 * its stack lies in the frame, in a ring of slots. The entries beneath wait in two arrays on the heap, one
 * for references and one for all else. How many they are depends on the depth alone, so all paths agree on
 * it.
 *
 * Every entry is at home between two bytecodes. An entry is a reference if it is one on every path; any other
 * mix can only be discarded. If a path changes that for a block that is decoded, the method is decoded again.
 */
#include <stdlib.h>

#include "runtime/classes/pool.h"
#include "runtime/upcalls.h"
#include "vm/decode/live_sets.h"
#include "vm/decode/state.h"

/* The rest of the ring is for what one bytecode pushes, or has just popped. */
#define RESIDENT_ENTRIES (WINDOW_SLOTS - 16)
#define MAX_SHUFFLED 4

struct StackWindow {
    LiveSets sets;
    bool unsettled;
    uint32_t waiting; /* How many entries are in the arrays. */
    uint16_t refs_slot, others_slot, index_slot;
    LiveSet primitives[]; /* For each block, at its bci. */
};

StackWindow *window_new(const Decoder *d)
{
    StackWindow *window = xcalloc(1, sizeof *window + (d->body.length + 1) * sizeof(LiveSet));
    window->sets = live_sets_begin(2 * WINDOW_SLOTS);
    return window;
}

void window_free(StackWindow *window)
{
    if (window)
        live_sets_release(&window->sets);
    free(window);
}

bool window_is_settled(const StackWindow *window)
{
    return !window->unsettled;
}

void window_place_slots(Decoder *d)
{
    StackWindow *window = d->window;
    window->unsettled = false;
    window->refs_slot = (uint16_t)d->slot_count++;
    window->others_slot = (uint16_t)d->slot_count++;
    window->index_slot = (uint16_t)d->slot_count++;
}

static uint32_t waiting_at(uint32_t depth)
{
    return depth > RESIDENT_ENTRIES ? depth - RESIDENT_ENTRIES : 0;
}

static void emit_array(Decoder *d, uint16_t slot, const char *class_name)
{
    const Class *class = loader_find_boot_class(symbol_from(class_name));
    Instruction allocation = {OP_new_array, slot, 1, {{d->window->index_slot}}};
    IMMEDIATE(&allocation, shift) = class->layout.element_shift;
    IMMEDIATE(&allocation, id) = class_id(class);
    decoder_emit(d, &allocation);
}

void window_emit_arrays(Decoder *d)
{
    assembler_emit_constant(&d->assembler, d->window->index_slot, waiting_at(d->body.max_stack));
    emit_array(d, d->window->refs_slot, "[Ljava/lang/Object;");
    emit_array(d, d->window->others_slot, "[J");
}

static bool holds_reference(const Decoder *d, uint32_t depth)
{
    return live_set_get(&d->window->sets, d->types.primitives, depth) == SLOT_DEAD;
}

/* The current types, without those of entries from `depth` on. */
static LiveSet primitives_below(const Decoder *d, uint32_t depth)
{
    LiveSet set = d->types.primitives;
    for (; depth < d->types.depth; depth++)
        set = live_set_remove(&d->window->sets, set, depth);
    return set;
}

void window_reach(Decoder *d, uint32_t bci, uint32_t depth)
{
    StackWindow *window = d->window;
    LiveSet merged = live_set_union(&window->sets, window->primitives[bci], primitives_below(d, depth));
    window->unsettled |= merged != window->primitives[bci] && d->positions[bci].marks & MARK_DECODED;
    window->primitives[bci] = merged;
}

void window_begin_block(Decoder *d, uint32_t bci)
{
    d->types = (StackTypes){d->window->primitives[bci], d->depth};
    d->window->waiting = waiting_at(d->depth);
}

void window_note_types(Decoder *d)
{
    uint32_t first = d->away_start < d->depth ? d->away_start : d->depth;
    LiveSet set = primitives_below(d, first);
    for (uint32_t depth = first; depth < d->depth; depth++)
        if (!d->stack[depth].is_ref)
            set = live_set_add(&d->window->sets, set, depth, SLOT_LIVE);
    d->types = (StackTypes){set, d->depth};
}

static void emit_transfer(Decoder *d, uint32_t depth, bool to_array)
{
    const StackWindow *window = d->window;
    bool is_ref = holds_reference(d, depth);
    Input array = {is_ref ? window->refs_slot : window->others_slot}, index = {window->index_slot};
    uint16_t home = stack_home(d, depth);
    assembler_emit_constant(&d->assembler, index.slot, depth);
    if (to_array)
        decoder_emit(d, &(Instruction){is_ref ? OP_aastore : OP_lastore, 0, 3, {array, index, {home}}});
    else
        decoder_emit(d, &(Instruction){is_ref ? OP_aaload : OP_laload, home, 2, {array, index}});
    d->result_is_last = false;
}

void window_slide(Decoder *d)
{
    StackWindow *window = d->window;
    uint32_t link = d->assembler.link;
    d->assembler.link = 0; /* Nothing here throws, and the locals may not be as a handler expects them. */
    while (window->waiting < waiting_at(d->depth))
        emit_transfer(d, window->waiting++, true);
    while (window->waiting > waiting_at(d->depth))
        emit_transfer(d, --window->waiting, false);
    d->assembler.link = link;
}

static bool constant_is_reference(const Class *holder, uint32_t index)
{
    PoolTag tag = pool_tag(holder, index);
    if (tag == POOL_DYNAMIC)
        return descriptor_type((const char *)pool_member_descriptor(holder, index).bytes) == TYPE_REF;
    return tag > POOL_DOUBLE;
}

static bool member_yields_reference(const Class *holder, uint32_t index)
{
    const char *descriptor = (const char *)pool_member_descriptor(holder, index).bytes;
    if (*descriptor == '(') {
        for (descriptor++; *descriptor != ')';)
            descriptor = descriptor_skip(descriptor);
        descriptor++;
    }
    return descriptor_type(descriptor) == TYPE_REF;
}

static bool pushes_reference(const Class *holder, const uint8_t *bytecode)
{
    LocalAccess access;
    if (bytecode_local_access(bytecode, &access))
        return access.opcode == BC_ALOAD;
    switch (*bytecode) {
    case BC_ACONST_NULL:
    case BC_AALOAD:
    case BC_NEW ... BC_ANEWARRAY:
    case BC_CHECKCAST:
    case BC_MULTIANEWARRAY:
        return true;
    case BC_LDC:
        return constant_is_reference(holder, bytecode[1]);
    case BC_LDC_W:
        return constant_is_reference(holder, read_u16(bytecode + 1));
    case BC_GETSTATIC:
    case BC_GETFIELD:
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return member_yields_reference(holder, read_u16(bytecode + 1));
    default:
        return false;
    }
}

bool window_decode_bytecode(Decoder *d, uint32_t *bci)
{
    const uint8_t *bytecode = d->body.bytecode + *bci;
    for (uint32_t depth = d->depth > MAX_SHUFFLED ? d->depth - MAX_SHUFFLED : 0; depth < d->depth; depth++)
        d->stack[depth].is_ref = holds_reference(d, depth);
    if (!decode_bytecode(d, bci))
        return false;
    if (pushes_reference(d->holder, bytecode))
        d->stack[d->depth - 1].is_ref = true;
    stack_flush(d);
    return true;
}
