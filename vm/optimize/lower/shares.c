#include "vm/optimize/lower/shares.h"

#include <stdlib.h>

#include "runtime/options/options.h"

/* Of the blocks that a jump to this one passes over, since they were left out. */
static int32_t skipped_bytecodes(const Block *block)
{
    int32_t bytecodes = 0;
    for (; block->skipped; block = block->successors[0])
        bytecodes += block->bytecodes;
    return bytecodes;
}

static void add_share(BytecodeShares *shares, const Assembler *a, Coverage coverage)
{
    VECTOR_PUSH(shares, (CoverageShare){a->words.count * sizeof(uint32_t), coverage});
}

void shares_note_block(BytecodeShares *shares, const Assembler *a, const Block *block)
{
    if (!options.stats)
        return;
    int32_t beyond = block->last->op == OP_jump ? skipped_bytecodes(block->successors[0]) : 0;
    add_share(shares, a, (Coverage){block->bytecodes + beyond});
}

void shares_note_branch(BytecodeShares *shares, const Assembler *a, const Block *taken, const Block *other)
{
    if (options.stats)
        add_share(shares, a,
                  (Coverage){skipped_bytecodes(other), skipped_bytecodes(taken) - skipped_bytecodes(other)});
}

void shares_finish(BytecodeShares *shares, const Code *code)
{
    if (code && options.stats)
        coverage_note_optimized(code, shares->items, shares->count);
    free(shares->items);
}
