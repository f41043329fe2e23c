/* What lets an overflow of the C stack be reported: pages at its end that fault, and another stack for the
 * signal's handler. Each function acts on the calling pthread. */
#pragma once

#include <pthread.h>
#include <stddef.h>

#define SIGNAL_STACK_BYTES ((size_t)64 << 10)

/* `attributes` are the thread's, and `signal_stack` has SIGNAL_STACK_BYTES. A thread that has guard pages or
 * a signal stack of its own keeps them. */
void stack_guard_install(const pthread_attr_t *attributes, void *signal_stack);
void stack_guard_remove(void);
