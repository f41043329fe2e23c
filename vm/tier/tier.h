/* When first-level code is warm or hot, and how a thread gets from it into optimised code. The
 * functions that take only a thread act on the instruction at its PC register. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"
#include "vm/code/op.h"

/* Each returns true if it moved the thread into optimised code. May collect. */
bool tier_up_entry(Thread *t);
bool tier_up_loop(Thread *t);

/* From the start of superseded code to the method's present entry. */
void tier_forward(Thread *t);
