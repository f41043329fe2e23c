/* Finds out which optimised code runs so often that its sites deserve copies of their handlers
 * (vm/code/copies.h).
 *
 * Calls enter new code through a `probation` instruction, which counts them. Every so often the time that
 * they took tells how often each site runs. Once that is often enough the sites get copies, and calls go
 * straight to the code's start. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"

/* For code whose handlers have been selected, before it is published. */
void probation_begin(Code *code);
/* Acts on the `probation` at the thread's PC register, whose count has run out. */
void tier_review(Thread *t);
