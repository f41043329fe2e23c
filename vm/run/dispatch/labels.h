/* For an engine that is one function, whose handlers are labels. That function declares its state,
 * dispatches, and then includes labels.inc. */
#pragma once

#include "vm/run/dispatch/handler.h"
#include "vm/run/platform.h"

#define DECLARE_STATE(thread)                               \
    register Thread *t THREAD_REGISTER = (thread);          \
    register const uint8_t *pc PC_REGISTER = t->pc;         \
    register Value *fp FP_REGISTER = t->java_stack.fp;      \
    register uint8_t *heap HEAP_REGISTER = gc_heap_base;    \
    register uint64_t accumulator ACCUMULATOR_REGISTER = 0; \
    float float_accumulator = 0;                            \
    double double_accumulator = 0;                          \
    Op slow_op

#ifndef HANDLER
#define HANDLER(number) handler_##number:
#endif

/* A table of these needs no relocation, as one of addresses would. */
#define LABEL_OFFSET(number) &&handler_##number - &&handler_0,

#define GO_SLOW(name) goto slow_##name
#define GO_POLL() goto poll
#define LEAVE() goto leave
