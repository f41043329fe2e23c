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

/* What agents ask for, with the world stopped. */

typedef bool CodeTest(const Code *first_level, void *context);

/* Drops the optimised code that was made of any first-level code that passes the test, as its root or
 * inlined, and whatever is being made now. Calls then go to the first level. A frame stays in dropped code up
 * to its next `assume`, which comes before it runs another inlined call. To keep the code from being made
 * again, set Code.barred. */
void tier_drop_containing(CodeTest *test, void *context);
void tier_drop_made_of(const Code *first_level);
/* Keeps first-level code that is no longer its method's, since frames may be in it. It is never freed. */
void tier_keep_displaced(Code *code);
/* Visits that, and all optimised code. */
void tier_visit_code(void (*visit)(Code *code));
/* How often code has been dropped in that way. Code that was begun under another count is not installed. */
uint32_t tier_change_count(void);

/* Only in the pause that unloads classes. */
bool code_is_of_dead_class(const Code *code);
