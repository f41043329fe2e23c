/* The events for a frame that ends: MethodExit and FramePop. The top frame of `t` is in first-level code. */
#pragma once

#include "runtime/stacks/thread.h"

/* `result` is read before anything collects, unless an exception ends the frame. May collect. */
void frame_end_report(Thread *t, bool by_exception, Value result);
/* For a frame that is popped, and so ends with no event. May collect. */
void frame_end_forget(Thread *t);
/* For a virtual thread that has sent its last event, and still has frames. May collect. */
void frame_ends_forget_all(Thread *t);
