/* Leaving a frame before its time: PopFrame and ForceEarlyReturn. The agent leaves an order, and the thread
 * obeys when it next stands between two instructions of that frame. */
#pragma once

#include "runtime/stacks/thread.h"

/* Whether the thread has such an order, or has yet to make a popped frame's call again. */
bool departure_is_pending(const Thread *t);
/* Whether it has one for its top frame. */
bool departure_is_due(Thread *t);
/* Obeys it. The frame is in first-level code, before the bytecode at `bci`. `has_ended` says that its end has
 * been reported. May collect. */
void departure_leave(Thread *t, uint32_t bci, bool has_ended);

/* Takes the top frame back to the start of its call, after debug_repeats_call. May collect. */
void departure_step_back(Thread *t);
/* Call after the frame at `fp` has run an instruction. If that was such a call, the callee gets its arguments
 * back. */
void departure_note_progress(Thread *t, const Value *fp);
