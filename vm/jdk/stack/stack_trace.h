/* java.lang.StackTraceElement objects. */
#pragma once

#include "runtime/stacks/thread.h"

/* A new element for the frame of `method` that is at `bci`. The caller keeps the method's class alive. */
MUST_USE Ref stack_trace_element_new(Thread *t, Method *method, uint32_t bci);
