/* Which instruction pushed each slot of the operand stack, from a method's bytecode. Nothing here collects.
 */
#pragma once

#include "runtime/classes/class.h"

/* Paths that meet disagree on the slot, or it is a handler's exception. */
#define NO_SOURCE UINT16_MAX

/* What is known just before an instruction. */
typedef struct {
    uint64_t stored_locals; /* Of the first 64, those that some path here has stored to. */
    uint32_t depth;
    uint16_t sources[]; /* The bytecode index for each slot, bottom first. Copies and casts keep theirs. */
} OperandState;

typedef struct {
    const Class *class;
    MethodBody body;
    OperandState **states; /* By bytecode index; null where the analysis did not come. */
    size_t slot_total;
    bool reached_more;
} OperandSources;

/* Follows the code in order until it comes to `goal` with a state, so a loop's later rounds add nothing. It
 * gives up on a method whose states would be huge. */
OperandSources operand_sources_find(const Method *method, uint32_t goal);
void operand_sources_free(OperandSources *analysis);

/* The source of the slot that lies `below` others before the instruction at `bci`, or NO_SOURCE. */
uint16_t operand_source(const OperandSources *analysis, uint32_t bci, uint32_t below);
/* Whether the local may no longer hold the method's argument, before an instruction that was reached. */
bool operand_local_was_stored(const OperandSources *analysis, uint32_t bci, uint32_t local);

/* How many slots the instruction at `bci` pops. */
uint32_t operand_pops(const Class *class, const uint8_t *code, uint32_t bci);
/* The local that the load or store at `instruction` names, whether it is short, plain or wide. */
uint32_t operand_local(const uint8_t *instruction);
/* The opcode at `instruction`, or the one that it widens. */
uint8_t operand_opcode(const uint8_t *instruction);
/* How many slots a value of the type at `descriptor` takes. */
uint32_t operand_type_slots(const char *descriptor);
