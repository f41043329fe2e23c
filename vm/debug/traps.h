/* Breakpoints and watched fields. They change only with the world stopped, so a running thread reads them
 * with no lock. Each keeps its class from being unloaded. */
#pragma once

#include <jni.h>

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"

/* Sets the mark of each site at which the first-level code has one. */
void traps_mark_sites(const Code *code, bool *marks);

/* These send the events for the top frame, if there are any, and may collect. The first returns whether it
 * did. The second is for an instruction that has been resolved. */
bool traps_report_breakpoint(Thread *t, uint32_t bci);
void traps_report_field(Thread *t);
/* The same for a JNI function. `stored` is null for a read. `field` is only compared, unless it is watched.
 */
void traps_report_jni_field(Thread *t, const Field *field, jobject target, const jvalue *stored);
