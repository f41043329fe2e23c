/* -Xtrace: an engine that shows methods one bytecode at a time.
 *
 * Threaded code has no operand stack, and many bytecodes become no instruction. So under a trace the decoder
 * brackets each bytecode with `step` instructions, and no code is optimised. */
#pragma once

#include "runtime/trace_log.h"

/* The first operand of `step`. */
typedef enum {
    STEP_ENTRY,          /* A method's first instruction. */
    STEP_SELECTED_ENTRY, /* The same, in a method that the option names. */
    STEP_BEFORE,         /* `depth` is the height of the operand stack. */
    STEP_AFTER, /* Likewise, if the bytecode falls through. `slot` names the top two entries: the topmost in
                   its low half. */
} StepKind;

/* Returns null, or what is wrong with the option. */
MUST_USE const char *trace_init(void);
/* An EngineRun. */
void trace_run(Thread *t);
