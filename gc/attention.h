/* Lets the host make a mutator poll for reasons of its own. */
#pragma once

#include "gc/mutator.h"

/* While this is on, a poll is always wanted: every poll of `m` takes its slow path, and so does every stack
 * check. The caller is the owner, or has stopped it. */
void gc_mutator_want_attention(Mutator *m, bool wanted);
