/* A value that its method will never read again is reported as a primitive 0, unless it is an object that a
 * local holds. Optimised and frozen frames report no locals or operands at all. */
#include "vm/jdk/stack/live_frame.h"

#include <stdlib.h>

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/frames/live_slots.h"
#include "vm/decode/value_places.h"
#include "vm/jdk/reflect/reflection.h"

#define INFO "java/lang/LiveStackFrameInfo"

enum {
    MODE_INTERPRETED = 1,
    MODE_COMPILED = 2,
};

typedef enum {
    SLOT_DEAD,
    SLOT_PRIMITIVE,
    SLOT_REF,
} SlotUse;

typedef struct {
    const Value *slots;
    const SlotUse *uses;
} LiveFrame;

static Ref objects_new(Thread *t, uint32_t length)
{
    return reflect_new_array(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), length);
}

static Ref list_monitors(Thread *t, uint32_t first, uint32_t count)
{
    Ref monitors = objects_new(t, count);
    for (uint32_t i = 0; monitors && i < count; i++)
        array_set_ref(t, monitors, (int32_t)i, t->locks.base[first + i]);
    return monitors;
}

static SlotUse *find_uses(Code *code, const uint8_t *pc)
{
    SlotUse *uses = xcalloc(code->frame_slots, sizeof *uses);
    LiveWalk walk = live_refs_at(code, pc);
    walk.only_refs = false;
    while (live_walk_next(&walk))
        uses[walk.slot] = walk.is_ref ? SLOT_REF : SLOT_PRIMITIVE;
    return uses;
}

static bool is_used_as(LiveFrame frame, uint32_t slot, SlotUse use)
{
    return slot != PLACE_NO_SLOT && frame.uses[slot] == use;
}

static Ref value_at(Thread *t, LiveFrame frame, ValuePlace place)
{
    if (is_used_as(frame, place.ref_slot, SLOT_REF))
        return frame.slots[place.ref_slot].ref;
    Value bits = is_used_as(frame, place.primitive_slot, SLOT_PRIMITIVE) ? frame.slots[place.primitive_slot]
                                                                         : (Value){.j = place.constant};
    Method *wrap = KNOWN_METHOD(t, INFO, "asPrimitive", "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;");
    Value wrapped;
    return wrap && engine_invoke(t, wrap, &bits, &wrapped) ? wrapped.ref : REF_NULL;
}

static Ref list_values(Thread *t, LiveFrame frame, const ValuePlace *places, uint32_t count)
{
    HANDLE_SCOPE(t);
    Handle values = handle_new(t, objects_new(t, count));
    for (uint32_t i = 0; *values && i < count; i++)
        if (!reflect_store_element(t, values, (int32_t)i, value_at(t, frame, places[i])))
            return REF_NULL;
    return *values;
}

/* The operands that a call in progress has handed to its callee. */
static uint32_t passed_operands(const Method *method, uint32_t bci)
{
    const uint8_t *bytecode = method_body(method).bytecode + bci;
    if (*bytecode < BC_INVOKEVIRTUAL || *bytecode > BC_INVOKEDYNAMIC)
        return 0;
    uint32_t count = *bytecode != BC_INVOKESTATIC && *bytecode != BC_INVOKEDYNAMIC;
    const char *descriptor =
        (const char *)pool_member_descriptor(method_version(method), read_u16(bytecode + 1)).bytes;
    for (const char *p = descriptor + 1; *p != ')'; p = descriptor_skip(p))
        count += *p == 'J' || *p == 'D' ? 2 : 1;
    return count;
}

static bool fill_values(Thread *t, Handle info, const StackWalk *walk)
{
    AUTO_FREE SlotUse *uses = find_uses(code_at(walk->frame_pc), walk->frame_pc);
    AUTO_FREE ValuePlaces *layout = decoder_value_places(walk->method, walk->bci);
    if (!layout)
        return true;
    LiveFrame frame = {walk->slots, uses};
    uint32_t passed = passed_operands(walk->method, walk->bci);
    uint32_t operand_count = layout->operand_count > passed ? layout->operand_count - passed : 0;
    return reflect_store(t, info, KNOWN_OFFSET(INFO, "locals"),
                         list_values(t, frame, layout->places, layout->local_count)) &&
           reflect_store(t, info, KNOWN_OFFSET(INFO, "operands"),
                         list_values(t, frame, layout->places + layout->local_count, operand_count));
}

bool live_frame_fill(Thread *t, Handle info, const StackWalk *walk, uint32_t first_lock, uint32_t lock_count)
{
    OBJECT_FIELD(int32_t, *info, KNOWN_OFFSET(INFO, "mode")) = walk->scope ? MODE_COMPILED : MODE_INTERPRETED;
    bool has_values = !walk->scope && walk->slots && walk->method->code_attribute;
    return reflect_store(t, info, KNOWN_OFFSET(INFO, "monitors"), list_monitors(t, first_lock, lock_count)) &&
           (!has_values || fill_values(t, info, walk));
}
