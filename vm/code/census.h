/* A count of how often each instruction of warm and hot code runs, from which superinstructions are chosen.
 *
 * At exit, the file that -Xopt:census= names gets a line for each instruction, in order: its count, its form,
 * `>` if it is jumped to or else `-`, its level, and its method, or for a call the callee. An empty line ends
 * each piece of code. */
#pragma once

#include "runtime/classes/code.h"
#include "vm/code/op.h"

typedef struct CensusEntry {
    uint16_t form;
    bool is_target;
    uint64_t count; /* Threads race for it, so it is only roughly right. */
} CensusEntry;

/* Returns the code's entries, one for each site. */
CensusEntry *census_enrol(const Code *code);
/* Counts one run of the instruction at `pc`, and returns its Op. */
Op census_count(const uint8_t *pc);
