/* The record of a stack that a Throwable carries in `backtrace` and `depth`. */
#pragma once

#include "runtime/objects/upcalls.h"
#include "runtime/stacks/handle.h"

typedef struct {
    Method *method;
    uint32_t bci;
} BacktraceFrame;

/* How many frames it has: 0 for null. A throwable's `depth` may disagree, if a library has copied its fields
 * or another thread is filling it in. None of these collects. */
int32_t backtrace_depth(Ref backtrace);
/* `index` is below that depth. */
BacktraceFrame backtrace_frame(Ref backtrace, int32_t index);
/* When it was recorded. A method that has been redefined since then had another body at that bci. */
uint32_t backtrace_redefinition_count(Ref backtrace);
/* Whether the exception arose in a hidden frame above the first one recorded. */
bool backtrace_top_is_hidden(Ref backtrace);

/* Prints class, message, backtrace and causes to stderr without running Java. Does not collect. */
void exception_print(Ref exception);
