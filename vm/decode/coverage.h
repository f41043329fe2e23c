/* How many bytecodes each instruction stands for. Only -Xstats keeps this. */
#pragma once

#include "runtime/classes/code.h"

typedef struct {
    int32_t bytecodes;
    int32_t more_if_taken; /* Of a branch. It may be negative. */
} Coverage;

/* A share of optimised code's, for the instruction at `offset`. */
typedef struct {
    uint32_t offset;
    Coverage coverage;
} CoverageShare;

/* Before the code is published. */
void coverage_note_first_level(const Code *code);
void coverage_note_optimized(const Code *code, const CoverageShare *shares, uint32_t count);

Coverage coverage_at(const uint8_t *pc);
