/* The decoder: from bytecode to first-level code. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"

/* The most slots that a frame may have without checking the stack for itself. */
#define MAX_UNCHECKED_FRAME_SLOTS (JAVA_STACK_SLACK_SLOTS / 2)

/* First-level code that is not yet the method's, or null if the method area is full. It polls only to learn
 * whether an intrinsic may stand in for a method of a stock class, and only the first time. */
Code *decoder_make_code(Method *method);

MUST_USE bool decode_method_slow(Thread *t, Method *method);

/* Gives the method its first-level code and its entry, if it has none. May collect. The acquire
 * pairs with the exchange that publishes the entry. */
MUST_USE static inline bool decode_method(Thread *t, Method *method)
{
    return atomic_load_explicit(&method->entry, memory_order_acquire) || decode_method_slow(t, method);
}
