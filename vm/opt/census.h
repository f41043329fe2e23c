/* A count of how often each instruction of optimised code runs, from which superinstructions are chosen.
 *
 * At exit, the file that -Xopt:census= names gets a line for each instruction, in order: its count, its form,
 * `>` if it is jumped to or else `-`, and its method, or for a call the callee. An empty line ends each piece
 * of code. */
#pragma once

#include "runtime/code.h"
#include "vm/engine/op.h"

typedef struct CensusEntry {
    uint16_t form;
    bool is_target;
    uint64_t count; /* Threads race for it, so it is only roughly right. */
} CensusEntry;

/* Gives the code its entries. Called under the tier lock. */
void census_enrol(Code *code);
/* Counts one run of the instruction at `pc`, and returns its Op. */
Op census_count(const uint8_t *pc);
