/* Surviving an access to a mapped file that has been truncated, or whose disk has failed.
 *
 * An instruction saves the thread's state before it touches memory outside the heap, and has changed nothing
 * else by then. So the handler of SIGBUS can abandon the C frames of the engine, whatever their registers
 * hold, and start the engine again at that instruction's exception handler. The mapping is left alone. */
#pragma once

#include "runtime/stacks/thread.h"

/* engine_run, with InternalError thrown at any instruction whose raw access faults. */
void raw_access_run_engine(Thread *t);

/* For the handler of SIGBUS. False if the fault was not in a raw access. Otherwise it jumps away, or has
 * changed the context and returns true. */
bool raw_access_recover(void *signal_context);
