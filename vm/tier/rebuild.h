/* Turning a frame of optimised code into the first-level frames that it stands for. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/code/exit_state.h"

/* Replaces the thread's top frame. May collect. If there is no memory for the objects, the frames
 * lack them and OutOfMemoryError is pending. */
void exit_rebuild_frames(Thread *t, const ExitState *state);
