/* -Xtrace: an engine that shows methods one bytecode at a time.
 *
 * Threaded code has no operand stack, and many bytecodes become no instruction. So under a trace the decoder
 * brackets each bytecode with `step` instructions, and no code is optimised. */
#pragma once

#include "runtime/objects/trace_log.h"
#include "vm/code/upcalls.h"

/* Returns null, or what is wrong with the option. */
MUST_USE const char *trace_init(void);
/* An EngineRun. */
void trace_run(Thread *t);
