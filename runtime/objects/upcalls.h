/* What `runtime/objects` asks of `runtime/frames`: an exception that the VM makes records the stack. */
#pragma once

#include "runtime/stacks/handle.h"

/* Throwable.fillInStackTrace: leaves out the frames that build the throwable, and hidden ones. The record
 * keeps its classes alive. Never throws: with no memory, the trace stays empty. May collect. */
void backtrace_fill(Thread *t, Handle throwable);
/* Gives a throwable that nobody has seen an empty backtrace with room for the top of a stack. Can throw. */
MUST_USE bool backtrace_reserve(Thread *t, Handle throwable);
/* Records the stack in that room. Does not allocate or collect. */
void backtrace_fill_reserved(Thread *t, Ref throwable);
