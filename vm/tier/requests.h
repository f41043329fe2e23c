/* Hot code is optimised by a thread of its own, while the program goes on in first-level code. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/tier/entrance.h"

/* Whether a request would be taken up now. Each call counts as one, if requests are being ignored. */
bool request_is_due_locked(Entrance *entrance);
/* For an entrance that is due. Unless it `is_hot`, only a pack's code is wanted. Releases tier_lock. May
 * collect. */
void request_and_unlock(Thread *t, Entrance *entrance, bool is_hot);
/* With the world stopped: forgets the requests of dead classes. */
void requests_forget_dead_locked(void);
