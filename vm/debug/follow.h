/* A thread that a debugger has business with is *followed*: a loop in C runs its instructions one at a time,
 * in first-level code, and reports what lies between them. */
#pragma once

#include "vm/jvmti/watch.h"

/* Whether the thread is on its way to that loop. */
bool follow_is_diverted(const Thread *t);
/* Sends it there from inside its instruction, which is run again unless the frame has to leave. */
void follow_divert_inside(Thread *t);
/* Sends it there from the start of its instruction, if it has any business. Does not collect. */
void follow_divert_if_needed(Thread *t);

void halt_end(Halt *halt);

/* Until the block ends, agents see the top frame at `halt.bci`. */
#define HALT_AT(halt, t, at)                                                                 \
    __attribute__((cleanup(halt_end))) Halt halt = {t, (t)->halt, (t)->java_stack.fp, (at)}; \
    (t)->halt = &(halt)
