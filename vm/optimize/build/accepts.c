#include "vm/optimize/build/accepts.h"

#include "runtime/frames/stack_walk.h"
#include "vm/code/catches.h"
#include "vm/code/op.h"
#include "vm/decode/decoder.h"

/* Keeps the optimiser's time and memory, which grow faster than the code, within bounds. */
#define MAX_SITES 12000
#define MAX_HANDLERS 2000

bool optimizer_accepts(const Code *code)
{
    return code->frame_slots <= MAX_UNCHECKED_FRAME_SLOTS && code->site_count <= MAX_SITES &&
           (!code->catches || code->catches->count <= MAX_HANDLERS) && code->sites[0].op != OP_check_frame &&
           code->sites[code->site_count > 1].op != OP_check_frame &&
           !stack_walk_reads_arguments(code->method);
}
