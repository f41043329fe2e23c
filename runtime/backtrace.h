/* The record of a stack that a Throwable carries in `backtrace` and `depth`. */
#pragma once

#include "runtime/handle.h"

/* Throwable.fillInStackTrace: leaves out the frames that build the throwable, and hidden ones. The record
 * keeps its classes alive. Never throws: with no memory, the trace stays empty. May collect. */
void backtrace_fill(Thread *t, Handle throwable);

typedef struct {
    Method *method;
    uint32_t bci;
} BacktraceFrame;

/* `index` is below the throwable's depth. Neither collects. */
BacktraceFrame backtrace_frame(Ref backtrace, int32_t index);
/* Whether the exception arose in a hidden frame above the first one recorded. */
bool backtrace_top_is_hidden(Ref backtrace);
