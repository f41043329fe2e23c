/* From optimised code back to first-level frames, and what is learnt from having to go there. Both functions
 * act on the instruction at the thread's PC register, and may collect. */
#pragma once

#include "runtime/stacks/thread.h"

/* At an exit, a failed guard or an intrinsic that declines. It may leave OutOfMemoryError pending. */
void tier_exit(Thread *t);
/* For the pending exception, at a site with a link. It is still pending afterwards, or replaced. */
void tier_exit_to_handlers(Thread *t);
