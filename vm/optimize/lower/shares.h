/* For -Xstats: hands each block's count of bytecodes to the instructions that are emitted for it. Without
 * that option these do nothing. */
#pragma once

#include "vm/code/assembler.h"
#include "vm/decode/coverage.h"
#include "vm/optimize/graph/graph.h"

/* Ready for use when zeroed. */
typedef VECTOR(CoverageShare) BytecodeShares;

/* Each is called just before the block, or the branch, is emitted. */
void shares_note_block(BytecodeShares *shares, const Assembler *a, const Block *block);
void shares_note_branch(BytecodeShares *shares, const Assembler *a, const Block *taken, const Block *other);
/* `code` is null if none was made. */
void shares_finish(BytecodeShares *shares, const Code *code);
