/* The rest of the function that labels.h describes: its handlers, and the ways out of them. */
#include "vm/code/handlers.inc"

#define X(name)                \
    slow_##name : UNUSED COLD; \
    slow_op = OP_##name;       \
    goto slow;
#include "vm/code/complete_list.inc"
#undef X

slow:
    RUN_SLOW(slow_op);
poll:
    RUN_POLL();
leave:
    SAVE_STATE();
