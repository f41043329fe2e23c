#include "vm/decode/value_places.h"

#include <stdlib.h>

#include "vm/decode/state.h"

static uint32_t local_slot(const Decoder *d, uint32_t local, bool is_ref)
{
    return decoder_has_local_slot(d, local, is_ref) ? d->local_slots[2 * local + is_ref] - 1 : PLACE_NO_SLOT;
}

static ValuePlace operand_place(StackEntry entry)
{
    return entry.kind == ENTRY_SLOT ? (ValuePlace){entry.slot, entry.slot}
                                    : (ValuePlace){PLACE_NO_SLOT, PLACE_NO_SLOT,
                                                   entry.kind == ENTRY_CONSTANT ? entry.constant : 0};
}

ValuePlaces *value_places_of(const Decoder *d)
{
    uint32_t local_count = d->body.max_locals;
    ValuePlaces *layout = xmalloc(sizeof *layout + (local_count + d->depth) * sizeof(ValuePlace));
    *layout = (ValuePlaces){local_count, d->depth};
    for (uint32_t i = 0; i < local_count; i++)
        layout->places[i] = (ValuePlace){local_slot(d, i, false), local_slot(d, i, true)};
    for (uint32_t i = 0; i < d->depth; i++)
        layout->places[local_count + i] = operand_place(d->stack[i]);
    return layout;
}

uint32_t decoder_slot_of_local(Method *method, uint32_t local, bool is_ref)
{
    AUTO_FREE uint32_t *local_slots = decoder_local_slots(method);
    return local_slot(&(Decoder){.local_slots = local_slots}, local, is_ref);
}
