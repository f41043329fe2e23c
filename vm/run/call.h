/* The rare paths of calls: selecting for a new receiver, and the stack check. */
#pragma once

#include "runtime/stacks/thread.h"
#include "vm/code/call_tables.h"

/* Selects and decodes the method for a receiver of `class`, so that call_select_quickly finds it. Can throw.
 */
MUST_USE Method *call_prepare(Thread *t, Class *class, Method *resolved);

/* For check_receiver. */
bool call_throw_foreign_receiver(Thread *t, const Class *receiver, const Class *interface);

/* Whether a frame may start at `destination` although that is beyond the stack's limit. A method with
 * @ReservedStackAccess is lent some of the reserve, so that an overflow cannot leave a lock half changed. */
bool call_borrows_reserve(Thread *t, const Value *destination);
/* Polls, obeys Thread.stop, and throws StackOverflowError if a frame cannot start at `destination`. It also
 * returns false if it has diverted the thread for a debugger. */
MUST_USE bool call_check_stack(Thread *t, const Value *destination);
