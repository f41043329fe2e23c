/* The execution engine, as the rest of `vm` starts it. runtime/upcalls.h declares how it is called. */
#pragma once

#include "runtime/stacks/thread.h"

/* After the options are parsed and the method area exists. Returns null, or what is wrong with them. */
MUST_USE const char *engine_init(void);

/* The steps of engine_invoke, for frames that are on the stack already. None of them collects but the run. */

/* The first slot above the top frame. */
Value *engine_next_frame(const Thread *t);
/* Writes an entry frame, at or above that slot, and makes the frame at `fp` the top one. */
void engine_push_entry(Thread *t, Value *entry, const uint8_t *pc, Value *fp);
/* Makes the call that the top frame is inside return that value when the engine starts. */
void engine_return_value(Thread *t, Value value);
/* Runs until control is back in the entry frame, and pops that. Returns what was returned to it, if anything.
 */
Value engine_run_entry(Thread *t, Value *entry);
