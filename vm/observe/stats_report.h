/* The totals of -Xstats, and their two formats. docs/dispatch.md defines each figure. */
#pragma once

#include <stdio.h>

#include "vm/code/op.h"

typedef enum {
    JUMP_SHARED, /* As in the switch and call engines. */
    JUMP_OWN,    /* One at each way out of each handler, as in the others. */
    JUMP_KIND_COUNT,
} JumpKind;

typedef enum {
    LEVEL_FIRST,
    LEVEL_OPTIMIZED,
    LEVEL_COUNT,
} Level;

/* Nothing but counts, so that two can be added word by word. */
typedef struct {
    uint64_t dispatches, bytecodes, cache_misses;
    uint64_t last_target_misses[JUMP_KIND_COUNT], history_misses[JUMP_KIND_COUNT];
    struct {
        uint64_t count, size_bytes, decoding_nanos;
    } code[LEVEL_COUNT];
    uint64_t pairs[OP_COUNT][OP_COUNT]; /* Each instruction that ran, by the one before it. */
} Counts;

void stats_write_text(FILE *file, const Counts *counts);
void stats_write_json(FILE *file, const Counts *counts);
