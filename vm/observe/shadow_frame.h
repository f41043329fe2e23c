/* A frame as the JVM specification has it, with locals and an operand stack, kept beside the real one for
 * -Xtrace. Each new value is read from the real frame; only the bytecodes that copy values are imitated. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/objects/trace_log.h"

/* The upper half of a long or double has no text, and nor has a local that was never set. */
typedef struct {
    const Code *code;
    const Value *fp;
    char *name; /* A copy, since the class may be unloaded as soon as the real frame has gone. */
    TraceValue *locals, *stack;
    uint32_t local_count;
} ShadowFrame;

/* For the thread's top frame. Unless that is `at_entry`, its values are unknown. */
ShadowFrame shadow_frame_begin(Thread *t, bool at_entry);
void shadow_frame_free(ShadowFrame *frame);

/* `depth` is the height of the operand stack, before or after the bytecode as the name says. */
void shadow_frame_show_before(ShadowFrame *frame, uint32_t bci, uint32_t depth);
void shadow_frame_update_after(Thread *t, ShadowFrame *frame, uint32_t bci, uint32_t depth,
                               const uint16_t *top_slots);

/* As "0=x, 2=y". The caller frees it. */
char *shadow_frame_locals(const ShadowFrame *frame);
