/* How to rebuild, from a frame of optimised code, the first-level frames that it stands for. */
#pragma once

#include "runtime/classes/code.h"

#define MAX_REPLACED_OBJECTS 32

typedef enum {
    SOURCE_SLOT,
    SOURCE_REF_SLOT,
    SOURCE_CONSTANT,
    SOURCE_CONSTANT_REF, /* `bits` is the address of a RefSlot. */
    SOURCE_OBJECT,       /* `bits` is the number of an object that was never allocated. */
} ValueSource;

typedef struct __attribute__((packed, aligned(4))) {
    uint16_t to;    /* A slot of the first-level frame, or the offset of a field. */
    uint8_t source; /* ValueSource */
    uint8_t width;  /* Of a field. */
    uint64_t bits;
} StateValue;

/* A first-level frame and those that called it. The innermost starts its site again; the others are inside
 * their calls. Records with no code may come first: each is an object to allocate, and its fields. */
typedef struct ExitState {
    const struct ExitState *caller;
    const Code *code;
    uint32_t site;   /* For an object, its class id. */
    uint16_t object; /* Its number. */
    uint16_t count;
    StateValue values[];
} ExitState;

/* Runs the following statement with `value` at each that a state or its callers read from the optimised
 * frame. */
#define FOR_EACH_SLOT_READ(value, first)                                                                    \
    for (const ExitState *state_ = (first); state_; state_ = state_->caller)                                \
        for (const StateValue *value = state_->values; (value) < state_->values + state_->count; (value)++) \
            if ((value)->source == SOURCE_SLOT || (value)->source == SOURCE_REF_SLOT)
