/* A count of how often each instruction of optimised code runs, from which superinstructions are chosen. */
#pragma once

#include "vm/engine/op.h"

/* Counts one run of the instruction at `pc`, and returns its Op. */
Op census_count(const uint8_t *pc);
