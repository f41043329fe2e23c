/* The record of a stack that a Throwable carries in `backtrace` and `depth`. */
#pragma once

#include "runtime/handle.h"

/* Throwable.fillInStackTrace: leaves out the frames that build the throwable, and hidden ones. The record
 * keeps its classes alive. Never throws: with no memory, the trace stays empty. May collect. */
void backtrace_fill(Thread *t, Handle throwable);
/* Gives a throwable that nobody has seen an empty backtrace with room for the top of a stack. Can throw. */
MUST_USE bool backtrace_reserve(Thread *t, Handle throwable);
/* Records the stack in that room. Does not allocate or collect. */
void backtrace_fill_reserved(Thread *t, Ref throwable);

typedef struct {
    Method *method;
    uint32_t bci;
} BacktraceFrame;

/* How many frames it has: 0 for null. A throwable's `depth` may disagree, if a library has copied its fields
 * or another thread is filling it in. None of these collects. */
int32_t backtrace_depth(Ref backtrace);
/* `index` is below that depth. */
BacktraceFrame backtrace_frame(Ref backtrace, int32_t index);
/* Whether the exception arose in a hidden frame above the first one recorded. */
bool backtrace_top_is_hidden(Ref backtrace);
