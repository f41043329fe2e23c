/* The rest of the function that labels.h describes: its handlers, and the ways out of them. */
#include "vm/code/handlers.inc"

Op slow_op;

#define X(name)                \
    slow_##name : UNUSED COLD; \
    slow_op = OP_##name;       \
    goto slow;
#include "vm/code/complete_list.inc"
#undef X

slow:
    RUN_RARE(complete_op(t, accumulator, slow_op));
poll:
    RUN_POLL();
leave:
    SAVE_STATE();
