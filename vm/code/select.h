/* The last step for optimised code, and the only one for first-level code that is warm. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"

/* Chooses forms and fused handlers. For published code, the caller holds the patch lock. */
void select_handlers(Code *code);
/* Gives the sites of optimised code that have at least that SiteHint.heat copies of their handlers. */
void select_copies(Code *code, unsigned heat);

/* What the accumulators must hold for the thread to resume first-level code at its PC register. */
uint64_t select_accumulator(const Thread *t);
