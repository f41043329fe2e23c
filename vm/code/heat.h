/* How often first-level code has run, and the counts at which it is warm and hot. */
#pragma once

#include "vm/code/instruction.h"
#include "vm/code/passes.h"

#define HOT_CALLS 300
#define HOT_ROUNDS 2400
/* Code is warm at this fraction of those counts. */
#define WARM_FRACTION 12
/* With -Xopt:hot. Code must run before it is optimised, since only resolved instructions are. */
#define EAGER_CALLS 2
#define EAGER_ROUNDS 5

/* `counter` is count_entry or count_loop. */
static inline uint32_t hot_count(Op counter)
{
    if (counter == OP_count_entry)
        return passes.hot ? EAGER_CALLS : HOT_CALLS;
    return passes.hot ? EAGER_ROUNDS : HOT_ROUNDS;
}

static inline uint32_t warm_count(Op counter)
{
    return (hot_count(counter) + WARM_FRACTION - 1) / WARM_FRACTION;
}

static inline bool op_is_counter(Op op)
{
    return op_family(op) == FAMILY_counter;
}

/* How often the block that starts at a site has run, or -1 if it is not counted. */
static inline int64_t site_run_count(const Code *code, uint32_t site)
{
    return op_is_counter(code->sites[site].op) ? site_immediate(code, &code->sites[site], IMMEDIATE_count)
                                               : -1;
}
