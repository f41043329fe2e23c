/* Which optimised code relies on a method not being overridden, and how it is dropped when one is. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"

/* False if one of its assumptions is broken already. */
bool dependents_register_locked(Code *code);
void dependents_forget_retired_locked(void);

/* Makes every frame in the code exit at its next `assume`. Stops the world. */
void tier_drop(Thread *t, Code *code);
/* The same, with the world stopped already. */
void tier_drop_locked(Code *code);
