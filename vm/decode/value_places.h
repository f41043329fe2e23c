/* Where a first-level frame keeps the locals and the operand stack that its bytecode speaks of. */
#pragma once

#include "runtime/classes/class.h"

#define PLACE_NO_SLOT UINT32_MAX

/* The value is in whichever of the two slots is live as that kind. With neither, it is `constant`. */
typedef struct {
    uint32_t primitive_slot, ref_slot;
    int64_t constant;
} ValuePlace;

typedef struct {
    uint32_t local_count, operand_count;
    ValuePlace places[]; /* The locals, then the operands from the bottom up. */
} ValuePlaces;

/* Decodes a method that has run again, to see how things stand before `bci`. The caller frees the result.
 * Null if an intrinsic has taken the place of the bytecode, or the stack does not fit in the frame. */
ValuePlaces *decoder_value_places(Method *method, uint32_t bci);
/* The slot that a local has while it holds that kind of value, or PLACE_NO_SLOT. */
uint32_t decoder_slot_of_local(Method *method, uint32_t local, bool is_ref);
