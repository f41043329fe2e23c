/* java.lang.LiveStackFrame: a frame's locals, operands and monitors. */
#pragma once

#include "runtime/frames/stack_walk.h"

/* Fills a LiveStackFrameInfo from the caller's own frame at `walk`, whose locks are the `lock_count` entries
 * of the lock stack from `first_lock` on. */
MUST_USE bool live_frame_fill(Thread *t, Handle info, const StackWalk *walk, uint32_t first_lock,
                              uint32_t lock_count);
