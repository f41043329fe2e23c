/* All optimised code that has been published, until it is freed.
 *
 * Optimised code lets its constants linger: they survive while it exists, but only its frames keep them
 * strongly reachable. Once nothing else does, the code is stale. It is withdrawn, and freed when no frame is
 * in it, so a later major finds the constants dead. Superseded code is freed in the same pause. */
#pragma once

#include "vm/tier/entrance.h"

void install_locked(Entrance *entrance, Code *code);
/* Drops the code that an entrance had before its present one. Stops the world. */
void tier_drop_superseded(Thread *t, const Code *source, uint32_t site);
/* Only in the pause that unloads classes. */
bool code_is_of_dead_class(const Code *code);
