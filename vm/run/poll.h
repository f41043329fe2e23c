/* What a thread does when a branch finds that a poll is wanted. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"

/* The PC register is at the branch's target, and may be moved to a handler. May collect. */
void poll_at_branch(Thread *t);
/* Whether Thread.stop may throw before the instruction at `pc`. */
bool poll_can_unwind_at(const Code *code, const uint8_t *pc);
